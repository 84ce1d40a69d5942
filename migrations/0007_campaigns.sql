-- A character who is away is left out of play, so the two kinds are indexed apart.
ALTER TABLE characters ADD COLUMN away INTEGER NOT NULL DEFAULT 0;
DROP INDEX living_characters;
CREATE INDEX characters_in_play ON characters (table_id, number) WHERE NOT deleted AND NOT away;
CREATE INDEX characters_away ON characters (table_id, owner_id, name, deleted, away) WHERE NOT deleted AND away;

-- A condition keeps its row once it has ended, for an undo and for suggestions.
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
CREATE INDEX conditions_held ON conditions (table_id, character) WHERE ended_by = 0 AND NOT undone;
CREATE INDEX conditions_ended ON conditions (table_id, ended_by) WHERE ended_by != 0;
