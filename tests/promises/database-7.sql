-- A database as the third release left it. It must always open.
PRAGMA application_id = 1131181170;
PRAGMA user_version = 7;
BEGIN TRANSACTION;
CREATE TABLE boards (
    channel_id INTEGER PRIMARY KEY,
    table_id   INTEGER NOT NULL REFERENCES tables,
    message_id INTEGER NOT NULL
, changed INTEGER NOT NULL DEFAULT 0, shown INTEGER NOT NULL DEFAULT 0);
INSERT INTO "boards" VALUES(1456074443980800026,126195158019035,1456074443980800093,1798677748255143540,1798677748255143540);
CREATE TABLE cards (
    table_id   INTEGER NOT NULL REFERENCES tables,
    entry      INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    guild_id   INTEGER,
    editable   INTEGER NOT NULL, changed INTEGER NOT NULL DEFAULT 0, shown INTEGER NOT NULL DEFAULT 0, public INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (table_id, entry)
) WITHOUT ROWID;
INSERT INTO "cards" VALUES(126195158019035,12,1456074443980800026,1456074443980800058,1456074443980800023,1,0,0,1);
INSERT INTO "cards" VALUES(126195158019035,17,1456074443980800026,1456074443980800064,1456074443980800023,1,0,0,1);
INSERT INTO "cards" VALUES(126195158019035,27,1456074443980800026,1456074443980800080,1456074443980800023,0,1798677747993460319,1798677747993460319,0);
INSERT INTO "cards" VALUES(126195158019035,33,1456074443980800026,1456074443980800095,1456074443980800023,1,0,0,1);
CREATE TABLE changes (
    table_id  INTEGER NOT NULL,
    entry     INTEGER NOT NULL,
    character INTEGER NOT NULL,
    ap_delta  INTEGER NOT NULL,
    detail    TEXT    NOT NULL,  -- JSON
    PRIMARY KEY (table_id, entry, character),
    FOREIGN KEY (table_id, entry) REFERENCES entries,
    FOREIGN KEY (table_id, character) REFERENCES characters
) WITHOUT ROWID;
INSERT INTO "changes" VALUES(126195158019035,2,1,40,'{"character":1,"reason":"set","after":{"ap":40,"maximum":40,"wounds":0,"ko":false,"debt":0},"deleted":[true,false],"attributes":{"Fighting":[null,8],"Daring":[null,3],"XP":[null,1200]}}');
INSERT INTO "changes" VALUES(126195158019035,3,2,30,'{"character":2,"reason":"set","after":{"ap":30,"maximum":30,"wounds":0,"ko":false,"debt":0},"deleted":[true,false],"attributes":{"Fighting":[null,6],"Wits":[null,4]}}');
INSERT INTO "changes" VALUES(126195158019035,4,3,18,'{"character":3,"reason":"set","after":{"ap":18,"maximum":18,"wounds":0,"ko":false,"debt":0},"deleted":[true,false],"attributes":{"Bite":[null,5],"Wits":[null,2]}}');
INSERT INTO "changes" VALUES(126195158019035,4,4,6,'{"character":4,"reason":"set","after":{"ap":6,"maximum":6,"wounds":0,"ko":false,"debt":0},"deleted":[true,false],"attributes":{"Bite":[null,4],"Wits":[null,3]}}');
INSERT INTO "changes" VALUES(126195158019035,8,5,18,'{"character":5,"reason":"set","after":{"ap":18,"maximum":18,"wounds":0,"ko":false,"debt":0},"deleted":[true,false],"attributes":{"Bite":[null,5],"Wits":[null,2]}}');
INSERT INTO "changes" VALUES(126195158019035,8,6,18,'{"character":6,"reason":"set","after":{"ap":18,"maximum":18,"wounds":0,"ko":false,"debt":0},"deleted":[true,false],"attributes":{"Bite":[null,5],"Wits":[null,2]}}');
INSERT INTO "changes" VALUES(126195158019035,12,1,-2,'{"character":1,"reason":"cost","before":{"ap":40,"maximum":40,"wounds":0,"ko":false,"debt":0},"after":{"ap":38,"maximum":40,"wounds":0,"ko":false,"debt":0}}');
INSERT INTO "changes" VALUES(126195158019035,13,5,-9,'{"character":5,"reason":"damage","before":{"ap":18,"maximum":18,"wounds":0,"ko":false,"debt":0},"after":{"ap":9,"maximum":18,"wounds":9,"ko":false,"debt":0}}');
INSERT INTO "changes" VALUES(126195158019035,14,1,2,'{"character":1,"reason":"refill","before":{"ap":38,"maximum":40,"wounds":0,"ko":false,"debt":0},"after":{"ap":40,"maximum":40,"wounds":0,"ko":false,"debt":0}}');
INSERT INTO "changes" VALUES(126195158019035,16,5,-9,'{"character":5,"reason":"damage","before":{"ap":9,"maximum":18,"wounds":9,"ko":false,"debt":0},"after":{"ap":0,"maximum":18,"wounds":18,"ko":true,"debt":0}}');
INSERT INTO "changes" VALUES(126195158019035,16,6,-18,'{"character":6,"reason":"damage","before":{"ap":18,"maximum":18,"wounds":0,"ko":false,"debt":0},"after":{"ap":0,"maximum":18,"wounds":18,"ko":true,"debt":0}}');
INSERT INTO "changes" VALUES(126195158019035,19,5,0,'{"character":5,"deleted":[false,true]}');
INSERT INTO "changes" VALUES(126195158019035,19,6,0,'{"character":6,"deleted":[false,true]}');
INSERT INTO "changes" VALUES(126195158019035,21,1,0,'{"character":1,"reason":"refill","before":{"ap":40,"maximum":40,"wounds":0,"ko":false,"debt":0},"after":{"ap":40,"maximum":40,"wounds":0,"ko":false,"debt":0}}');
INSERT INTO "changes" VALUES(126195158019035,21,2,0,'{"character":2,"reason":"refill","before":{"ap":30,"maximum":30,"wounds":0,"ko":false,"debt":0},"after":{"ap":30,"maximum":30,"wounds":0,"ko":false,"debt":0}}');
INSERT INTO "changes" VALUES(126195158019035,22,7,18,'{"character":7,"reason":"set","after":{"ap":18,"maximum":18,"wounds":0,"ko":false,"debt":0},"deleted":[true,false],"attributes":{"Bite":[null,5],"Wits":[null,2]}}');
INSERT INTO "changes" VALUES(126195158019035,22,8,18,'{"character":8,"reason":"set","after":{"ap":18,"maximum":18,"wounds":0,"ko":false,"debt":0},"deleted":[true,false],"attributes":{"Bite":[null,5],"Wits":[null,2]}}');
INSERT INTO "changes" VALUES(126195158019035,24,9,6,'{"character":9,"reason":"set","after":{"ap":6,"maximum":6,"wounds":0,"ko":false,"debt":0},"deleted":[true,false],"attributes":{"Stab":[null,4]}}');
INSERT INTO "changes" VALUES(126195158019035,25,10,3,'{"character":10,"reason":"set","after":{"ap":3,"maximum":3,"wounds":0,"ko":false,"debt":0},"deleted":[true,false]}');
INSERT INTO "changes" VALUES(126195158019035,28,2,-2,'{"character":2,"reason":"spend","before":{"ap":30,"maximum":30,"wounds":0,"ko":false,"debt":0},"after":{"ap":28,"maximum":30,"wounds":0,"ko":false,"debt":0},"attributes":{"Wits":[4,5]}}');
INSERT INTO "changes" VALUES(126195158019035,29,2,2,'{"character":2,"reason":"undo","before":{"ap":28,"maximum":30,"wounds":0,"ko":false,"debt":0},"after":{"ap":30,"maximum":30,"wounds":0,"ko":false,"debt":0},"attributes":{"Wits":[5,4]}}');
INSERT INTO "changes" VALUES(126195158019035,30,1,0,'{"character":1,"attributes":{"Daring":[3,1]}}');
INSERT INTO "changes" VALUES(126195158019035,31,10,-3,'{"character":10,"reason":"damage","before":{"ap":3,"maximum":3,"wounds":0,"ko":false,"debt":0},"after":{"ap":0,"maximum":3,"wounds":3,"ko":true,"debt":0}}');
CREATE TABLE characters (
    table_id   INTEGER NOT NULL REFERENCES tables,
    number     INTEGER NOT NULL,
    name       TEXT    NOT NULL,
    owner_id   INTEGER,  -- NULL for an NPC
    hidden     INTEGER NOT NULL,
    deleted    INTEGER NOT NULL,
    attributes TEXT    NOT NULL,  -- JSON
    ap         INTEGER,  -- NULL, like the next three, without a pool
    max_ap     INTEGER,
    wounds     INTEGER,
    ko         INTEGER, debt INTEGER NOT NULL DEFAULT 0, stance NOT NULL DEFAULT 'ask', away INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (table_id, number),
    CHECK (ap >= 0 AND wounds >= 0 AND ap + wounds <= max_ap AND NOT (ko AND ap))
) WITHOUT ROWID;
INSERT INTO "characters" VALUES(126195158019035,1,'Kenji',1456074443980800029,0,0,'{"Fighting":8,"Daring":1,"XP":1200}',40,40,0,0,0,'ask',0);
INSERT INTO "characters" VALUES(126195158019035,2,'Sable',1456074443980800030,0,0,'{"Fighting":6,"Wits":4}',30,30,0,0,0,'ask',0);
INSERT INTO "characters" VALUES(126195158019035,3,'Marsh Wolf',NULL,0,0,'{"Bite":5,"Wits":2}',18,18,0,0,0,'ask',1);
INSERT INTO "characters" VALUES(126195158019035,4,'Bog Spider',NULL,0,0,'{"Bite":4,"Wits":3}',6,6,0,0,0,'ask',1);
INSERT INTO "characters" VALUES(126195158019035,5,'Wolf 1',NULL,0,1,'{"Bite":5,"Wits":2}',0,18,18,1,0,'ask',0);
INSERT INTO "characters" VALUES(126195158019035,6,'Wolf 2',NULL,0,1,'{"Bite":5,"Wits":2}',0,18,18,1,0,'ask',0);
INSERT INTO "characters" VALUES(126195158019035,7,'Wolf 1',NULL,0,0,'{"Bite":5,"Wits":2}',18,18,0,0,0,'ask',0);
INSERT INTO "characters" VALUES(126195158019035,8,'Wolf 2',NULL,0,0,'{"Bite":5,"Wits":2}',18,18,0,0,0,'ask',0);
INSERT INTO "characters" VALUES(126195158019035,9,'Imp',NULL,0,0,'{"Stab":4}',6,6,0,0,0,'ask',0);
INSERT INTO "characters" VALUES(126195158019035,10,'Rat',NULL,0,0,'{}',0,3,3,1,0,'ask',0);
CREATE TABLE clock_notices (
    table_id INTEGER NOT NULL REFERENCES tables,
    user_id  INTEGER NOT NULL,
    clock    INTEGER NOT NULL,
    PRIMARY KEY (table_id, user_id, clock)
) WITHOUT ROWID;
CREATE TABLE "clocks" (
    table_id INTEGER NOT NULL REFERENCES tables,
    number   INTEGER NOT NULL,
    name     TEXT    NOT NULL,
    size     INTEGER NOT NULL,
    value    INTEGER NOT NULL,
    hidden   INTEGER NOT NULL,
    on_cost  INTEGER NOT NULL,
    removed  INTEGER NOT NULL,
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
INSERT INTO "clocks" VALUES(126195158019035,6,'Danger',6,2,0,1,0);
CREATE TABLE conditions (
    table_id  INTEGER NOT NULL REFERENCES tables,
    character INTEGER NOT NULL,
    number    INTEGER NOT NULL,
    name      TEXT    NOT NULL,
    modifier  INTEGER NOT NULL,
    attribute TEXT    NOT NULL,
    turns     INTEGER NOT NULL,
    once      INTEGER NOT NULL,
    skip      INTEGER NOT NULL,
    hidden    INTEGER NOT NULL,
    by_gm     INTEGER NOT NULL,
    passed    INTEGER NOT NULL,
    ended_by  INTEGER NOT NULL,
    undone    INTEGER NOT NULL,
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
INSERT INTO "conditions" VALUES(126195158019035,1,1,'Dazed',-2,'',2,0,0,0,1,1,18,0);
INSERT INTO "conditions" VALUES(126195158019035,2,2,'Cursed',-1,'Wits',0,0,0,1,1,0,0,0);
INSERT INTO "conditions" VALUES(126195158019035,1,3,'Aiming',2,'',0,1,0,0,0,0,12,0);
INSERT INTO "conditions" VALUES(126195158019035,9,4,'Stunned',0,'',1,0,1,0,1,0,0,0);
CREATE TABLE "entries" (
    table_id   INTEGER NOT NULL REFERENCES tables,
    number     INTEGER NOT NULL,
    at         INTEGER NOT NULL,
    user_id    INTEGER,  -- NULL once forgotten
    pressed_by INTEGER,
    character  INTEGER,
    parent     INTEGER,
    continues  INTEGER NOT NULL DEFAULT 0,
    readers    TEXT    NOT NULL DEFAULT 'table',
    thread_id  INTEGER,
    undone_by  INTEGER,
    event      TEXT    NOT NULL,  -- JSON
    kind       TEXT    NOT NULL,  -- this and the next two repeat parts of the event, for finding it
    target     INTEGER,
    waits      TEXT,
    PRIMARY KEY (table_id, number),
    FOREIGN KEY (table_id, character) REFERENCES characters,
    FOREIGN KEY (table_id, target) REFERENCES characters
) WITHOUT ROWID;
INSERT INTO "entries" VALUES(126195158019035,1,1798677746,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"session_start","session":1,"name":"The Crypt","refill":true}','session_start',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,2,1798677746,1456074443980800029,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"create"}','create',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,3,1798677746,1456074443980800030,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"create"}','create',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,4,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"import"}','import',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,5,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"rules","before":{"evade_cap":1,"evade_cost":0,"wounds":"session","ko":"empty","overspend":"forgive","damage":"ask","pings":"waiting","npc_ap":"shown","dice":"pictures","variant":{"hit":4,"strong":4,"slow":3,"up":6,"down":1,"bands":[0,6,15,21]},"language":"en"},"after":{"evade_cap":1,"evade_cost":0,"wounds":"session","ko":"empty","overspend":"forgive","damage":"npcs","pings":"waiting","npc_ap":"hidden","dice":"text","variant":{"hit":3,"strong":4,"slow":2,"up":6,"down":1,"bands":[0,6,15,21]},"language":"en"}}','rules',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,6,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"clock_add","clock":{"number":6,"name":"Danger","size":6,"on_cost":true}}','clock_add',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,7,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"clock_tick","clock":{"number":6,"name":"Danger","size":6,"value":2,"on_cost":true},"by":2}','clock_tick',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,8,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"create","like":3}','create',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,9,1798677747,1456074443980800028,NULL,1,NULL,0,'table',NULL,NULL,'{"kind":"condition_add","conditions":[{"character":1,"name":"Dazed","modifier":-2,"turns":2,"by_gm":true,"number":1}]}','condition_add',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,10,1798677747,1456074443980800028,NULL,2,NULL,0,'table',NULL,NULL,'{"kind":"condition_add","conditions":[{"character":2,"name":"Cursed","modifier":-1,"attribute":"Wits","hidden":true,"by_gm":true,"number":2}]}','condition_add',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,11,1798677747,1456074443980800029,NULL,1,NULL,0,'table',NULL,NULL,'{"kind":"condition_add","conditions":[{"character":1,"name":"Aiming","modifier":2,"once":true,"number":3}]}','condition_add',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,12,1798677747,1456074443980800028,NULL,1,NULL,0,'table',NULL,NULL,'{"kind":"roll","game":"wota","inputs":{"art":"Fighting","rhythm":3,"evade":1},"target":5,"typed_evade":1,"used_up":[3],"variant":{"hit":3,"strong":4,"slow":2,"up":6,"down":1,"bands":[0,6,15,21]},"result":{"faces":[[4,2],[4,4],[6,2],[6,3],[6,3],[6,5],[6,5],[6,6]],"id":"Success","numbers":{"Intensity":9,"Duration":2},"damage":9},"attributes":{"Fighting":8},"modifiers":[{"name":"Dazed","value":-2,"attribute":"","once":false},{"name":"Aiming","value":2,"attribute":"","once":true}],"cost":2,"dealt":9}','roll',5,NULL);
INSERT INTO "entries" VALUES(126195158019035,13,1798677747,1456074443980800028,NULL,NULL,12,1,'table',NULL,NULL,'{"kind":"damage","amount":9}','damage',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,14,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"refresh","turn":2}','refresh',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,15,1798677747,1456074443980800028,NULL,1,14,1,'table',NULL,NULL,'{"kind":"condition_turn","conditions":[{"character":1,"name":"Dazed","modifier":-2,"turns":2,"by_gm":true,"passed":1,"number":1}]}','condition_turn',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,16,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"damage","amount":18}','damage',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,17,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"fight_end","turns":2,"era":1,"cast":[{"character":1,"dealt":9},{"character":5,"taken":27,"fell":true},{"character":6,"taken":18,"fell":true}]}','fight_end',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,18,1798677747,1456074443980800028,NULL,1,17,1,'table',NULL,NULL,'{"kind":"condition_end","conditions":[{"character":1,"name":"Dazed","modifier":-2,"turns":2,"by_gm":true,"passed":1,"number":1}]}','condition_end',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,19,1798677747,1456074443980800028,NULL,NULL,17,1,'table',NULL,NULL,'{"kind":"delete"}','delete',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,20,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"session_end","session":1,"name":"The Crypt"}','session_end',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,21,1798677747,1456074443980800028,NULL,NULL,NULL,1,'table',NULL,NULL,'{"kind":"session_start","session":2,"name":"Session 2","refill":true}','session_start',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,22,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"create","like":3}','create',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,23,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"order","places":[{"character":2,"score":22,"faces":[[20,19]],"from_sheet":true,"attribute":3},{"character":7,"score":5,"faces":[[20,3]],"from_sheet":true,"attribute":2},{"character":8,"score":5,"faces":[[20,3]],"from_sheet":true,"attribute":2},{"character":1,"score":5,"faces":[[20,5]],"from_sheet":true}],"by":"d20+Wits","together":true}','order',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,24,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"create"}','create',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,25,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"create"}','create',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,26,1798677747,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"order","places":[{"character":2,"score":22,"faces":[[20,19]],"from_sheet":true,"attribute":3},{"character":7,"score":5,"faces":[[20,3]],"from_sheet":true,"attribute":2},{"character":8,"score":5,"faces":[[20,3]],"from_sheet":true,"attribute":2},{"character":1,"score":5,"faces":[[20,5]],"from_sheet":true},{"character":10,"score":3}],"by":"d20+Wits","together":true,"placed":[10]}','order',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,27,1798677747,1456074443980800029,NULL,1,NULL,0,'author',NULL,NULL,'{"kind":"roll","game":"hilo","inputs":{"trait":"Daring-Danger"},"result":{"faces":[[6,2],[6,3]],"id":"Success with Cost (paid)","numbers":{"Trait":1,"Total":6},"taken":["Success with Cost (paid)"]},"attributes":{"Daring":3},"clocks":{"Danger":2},"secret_choice":{"after":27,"revision":1,"before":{"faces":[[6,2],[6,3]],"id":"Success with Cost","numbers":{"Trait":1,"Total":6},"offers":["Success with Cost (paid)","Failure (cost declined)"]}}}','roll',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,28,1798677747,1456074443980800030,NULL,2,NULL,0,'table',NULL,29,'{"kind":"edit","ap_step":-2}','edit',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,29,1798677748,1456074443980800030,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"undo","entries":[28]}','undo',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,30,1798677748,1456074443980800029,NULL,1,NULL,0,'table',NULL,NULL,'{"kind":"edit","signed":{"1":{"Daring":1}}}','edit',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,31,1798677748,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"damage","amount":3}','damage',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,32,1798677748,1456074443980800028,NULL,9,NULL,0,'table',NULL,NULL,'{"kind":"condition_add","conditions":[{"character":9,"name":"Stunned","turns":1,"skip":true,"by_gm":true,"number":4}]}','condition_add',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,33,1798677748,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"shared_attack","game":"wota","inputs":{"art":"Bite","rhythm":2,"evade":null},"variant":{"hit":3,"strong":4,"slow":2,"up":6,"down":1,"bands":[0,6,15,21]},"characters":[7,8],"targets":[2,1]}','shared_attack',NULL,NULL);
INSERT INTO "entries" VALUES(126195158019035,34,1798677748,1456074443980800028,NULL,7,33,1,'table',NULL,NULL,'{"kind":"declaration","game":"wota","inputs":{"art":"Bite","rhythm":2,"evade":null},"target":2,"variant":{"hit":3,"strong":4,"slow":2,"up":6,"down":1,"bands":[0,6,15,21]},"actors":[{"character":7,"attributes":{"Bite":5}}]}','declaration',2,'evade');
INSERT INTO "entries" VALUES(126195158019035,35,1798677748,1456074443980800028,NULL,8,33,1,'table',NULL,NULL,'{"kind":"declaration","game":"wota","inputs":{"art":"Bite","rhythm":2,"evade":null},"target":1,"variant":{"hit":3,"strong":4,"slow":2,"up":6,"down":1,"bands":[0,6,15,21]},"actors":[{"character":8,"attributes":{"Bite":5}}]}','declaration',1,'evade');
INSERT INTO "entries" VALUES(126195158019035,36,1798677748,1456074443980800028,NULL,NULL,NULL,0,'table',NULL,NULL,'{"kind":"rules","before":{"evade_cap":1,"evade_cost":0,"wounds":"session","ko":"empty","overspend":"forgive","damage":"npcs","pings":"waiting","npc_ap":"hidden","dice":"text","variant":{"hit":3,"strong":4,"slow":2,"up":6,"down":1,"bands":[0,6,15,21]},"language":"en"},"after":{"evade_cap":1,"evade_cost":0,"wounds":"session","ko":"empty","overspend":"forgive","damage":"npcs","pings":"waiting","npc_ap":"hidden","dice":"text","variant":{"hit":3,"strong":4,"slow":2,"up":6,"down":1,"bands":[0,6,15,21]},"language":"de"}}','rules',NULL,NULL);
CREATE TABLE forgettings (
    user_id    INTEGER NOT NULL,
    table_id   INTEGER NOT NULL REFERENCES tables,
    next_entry INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (user_id, table_id)
) WITHOUT ROWID;
CREATE TABLE gms (
    table_id INTEGER NOT NULL REFERENCES tables,
    id       INTEGER NOT NULL,
    is_role  INTEGER NOT NULL,
    PRIMARY KEY (table_id, id)
) WITHOUT ROWID;
INSERT INTO "gms" VALUES(126195158019035,1456074443980800028,0);
CREATE TABLE panels (
    table_id INTEGER NOT NULL REFERENCES tables,
    user_id  INTEGER NOT NULL,
    choices  TEXT    NOT NULL,  -- JSON
    PRIMARY KEY (table_id, user_id)
) WITHOUT ROWID;
CREATE TABLE people (
    table_id INTEGER NOT NULL REFERENCES tables,
    user_id  INTEGER NOT NULL,
    name     TEXT    NOT NULL,
    active   INTEGER,
    PRIMARY KEY (table_id, user_id),
    FOREIGN KEY (table_id, active) REFERENCES characters
) WITHOUT ROWID;
INSERT INTO "people" VALUES(126195158019035,1456074443980800028,'Mara',NULL);
INSERT INTO "people" VALUES(126195158019035,1456074443980800029,'Ana',1);
INSERT INTO "people" VALUES(126195158019035,1456074443980800030,'Ben',2);
CREATE TABLE places (
    channel_id   INTEGER PRIMARY KEY,
    table_id     INTEGER NOT NULL REFERENCES tables,
    own_table_id INTEGER REFERENCES tables  -- NULL for a thread that has only played at its parent's
);
INSERT INTO "places" VALUES(1456074443980800026,126195158019035,126195158019035);
CREATE TABLE rebuilds (number INTEGER PRIMARY KEY AUTOINCREMENT);
CREATE TABLE "receipts" (
    id         INTEGER NOT NULL,                        -- Discord's
    purpose    TEXT    NOT NULL DEFAULT 'interaction',  -- one id can be both an interaction's and its panel's
    claimed_at INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (id, purpose)
) WITHOUT ROWID;
INSERT INTO "receipts" VALUES(1456074443980800032,'interaction',1798677746);
INSERT INTO "receipts" VALUES(1456074443980800034,'interaction',1798677746);
INSERT INTO "receipts" VALUES(1456074443980800036,'interaction',1798677746);
INSERT INTO "receipts" VALUES(1456074443980800039,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800041,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800043,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800045,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800047,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800049,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800051,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800053,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800055,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800057,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800059,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800061,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800063,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800065,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800069,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800071,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800073,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800075,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800077,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800079,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800081,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800082,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800084,'interaction',1798677747);
INSERT INTO "receipts" VALUES(1456074443980800086,'interaction',1798677748);
INSERT INTO "receipts" VALUES(1456074443980800088,'interaction',1798677748);
INSERT INTO "receipts" VALUES(1456074443980800090,'interaction',1798677748);
INSERT INTO "receipts" VALUES(1456074443980800092,'interaction',1798677748);
INSERT INTO "receipts" VALUES(1456074443980800094,'interaction',1798677748);
INSERT INTO "receipts" VALUES(1456074444022743042,'interaction',1798677748);
CREATE TABLE registrations (
    application_id INTEGER NOT NULL,
    guild_id       INTEGER NOT NULL,
    digest         TEXT    NOT NULL,
    PRIMARY KEY (application_id, guild_id)
) WITHOUT ROWID;
INSERT INTO "registrations" VALUES(1456074443980800000,0,'c4562096ee3bcca4e537b69de4ef360bf050175a9e55f9236e0a750817188500');
CREATE TABLE saved_rolls (
    table_id INTEGER NOT NULL REFERENCES tables,
    user_id  INTEGER NOT NULL,
    name     TEXT    NOT NULL,
    roll     TEXT    NOT NULL,
    PRIMARY KEY (table_id, user_id, name)
) WITHOUT ROWID;
INSERT INTO "saved_rolls" VALUES(126195158019035,1456074443980800029,'Kick','wota fight 3');
CREATE TABLE sessions (
    table_id    INTEGER NOT NULL REFERENCES tables,
    number      INTEGER NOT NULL,
    name        TEXT    NOT NULL,
    started_at  INTEGER NOT NULL,
    first_entry INTEGER NOT NULL,
    last_entry  INTEGER,  -- NULL while open
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
INSERT INTO "sessions" VALUES(126195158019035,1,'The Crypt',1798677746,1,20);
INSERT INTO "sessions" VALUES(126195158019035,2,'Session 2',1798677747,21,NULL);
CREATE TABLE sightings (
    table_id INTEGER NOT NULL REFERENCES tables,
    id       INTEGER NOT NULL,  -- the thread's or the role's
    user_id  INTEGER NOT NULL,
    at       INTEGER NOT NULL,  -- Unix nanoseconds; 0 for a time that is not known
    PRIMARY KEY (table_id, id, user_id)
) WITHOUT ROWID;
CREATE TABLE "tables" (
    id            INTEGER PRIMARY KEY,         -- random, so that no posted button can reach a later table
    rules         TEXT    NOT NULL DEFAULT '{}',  -- JSON
    turn          INTEGER NOT NULL DEFAULT 1,
    era           INTEGER NOT NULL DEFAULT 0,  -- the entry at which a session last started or ended
    revision      INTEGER NOT NULL DEFAULT 0,  -- counts the changes that made no entry
    revised_after INTEGER NOT NULL DEFAULT 0,
    detached_at   INTEGER                      -- set while it is being imported or erased
, replaces INTEGER, filled_by TEXT, touched_at INTEGER NOT NULL DEFAULT 0, size INTEGER NOT NULL DEFAULT 0, weighed_until INTEGER NOT NULL DEFAULT 0);
INSERT INTO "tables" VALUES(126195158019035,'{"evade_cap":1,"evade_cost":0,"wounds":"session","ko":"empty","overspend":"forgive","damage":"npcs","pings":"waiting","npc_ap":"hidden","dice":"text","variant":{"hit":3,"strong":4,"slow":2,"up":6,"down":1,"bands":[0,6,15,21]},"language":"de"}',1,21,2,27,NULL,NULL,NULL,1798677747,10355,32);
CREATE INDEX places_by_table ON places (table_id);
CREATE INDEX places_by_own_table ON places (own_table_id);
CREATE INDEX gms_by_id ON gms (id);
CREATE INDEX people_by_user ON people (user_id);
CREATE INDEX boards_by_table ON boards (table_id);
CREATE INDEX detached_tables ON tables (detached_at) WHERE detached_at IS NOT NULL;
CREATE INDEX entries_by_user ON entries (table_id, user_id, number);
CREATE INDEX entries_by_presser ON entries (table_id, pressed_by, number) WHERE pressed_by IS NOT NULL;
CREATE INDEX entries_by_parent ON entries (table_id, parent) WHERE parent IS NOT NULL;
CREATE INDEX entries_by_kind ON entries (table_id, kind, number) WHERE kind != 'roll';
CREATE INDEX changes_by_character ON changes (table_id, character, entry);
CREATE INDEX panels_by_user ON panels (user_id);
CREATE INDEX entries_for_gms ON entries (table_id) WHERE readers = 'gms';
CREATE TRIGGER table_made AFTER INSERT ON tables BEGIN
    UPDATE tables SET touched_at = CAST(strftime('%s', 'now') AS INTEGER) WHERE id = new.id;
END;
CREATE TRIGGER table_revised AFTER UPDATE OF revised_after ON tables WHEN new.revision != old.revision BEGIN
    UPDATE tables SET touched_at = CAST(strftime('%s', 'now') AS INTEGER) WHERE id = new.id;
END;
CREATE INDEX entries_waiting ON entries (table_id, waits, number, parent, character, target, user_id, readers, thread_id)
WHERE waits IS NOT NULL;
CREATE INDEX clock_notices_by_user ON clock_notices (user_id);
CREATE INDEX cards_behind ON cards (table_id) WHERE changed != shown;
CREATE INDEX sightings_by_user ON sightings (user_id);
CREATE INDEX characters_in_play ON characters (table_id, number) WHERE NOT deleted AND NOT away;
CREATE INDEX characters_away ON characters (table_id, owner_id, name, deleted, away) WHERE NOT deleted AND away;
CREATE INDEX conditions_held ON conditions (table_id, character) WHERE ended_by = 0 AND NOT undone;
CREATE INDEX conditions_ended ON conditions (table_id, ended_by) WHERE ended_by != 0;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('rebuilds',0);
COMMIT;
