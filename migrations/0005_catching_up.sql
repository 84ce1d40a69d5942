-- A board or card is behind while the last change that it shows is not the last that was made to it.
ALTER TABLE boards ADD COLUMN changed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE boards ADD COLUMN shown INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cards ADD COLUMN changed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cards ADD COLUMN shown INTEGER NOT NULL DEFAULT 0;
CREATE INDEX cards_behind ON cards (table_id) WHERE changed != shown;
-- Earlier releases did not note this, so any board of the last week's play may be behind.
UPDATE boards SET changed = 1
WHERE (SELECT at FROM entries WHERE table_id = boards.table_id ORDER BY number DESC LIMIT 1)
    > CAST(strftime('%s', 'now', '-7 days') AS INTEGER);

-- Whether everyone who may read the entry can open its card. Only such a card is linked to.
ALTER TABLE cards ADD COLUMN public INTEGER NOT NULL DEFAULT 1;
UPDATE cards SET public = 0 WHERE NOT editable;

-- When each person last acted in a private thread, or with a GM's role. It decides whom a ping may reach.
CREATE TABLE sightings (
    table_id INTEGER NOT NULL REFERENCES tables,
    id       INTEGER NOT NULL,  -- the thread's or the role's
    user_id  INTEGER NOT NULL,
    at       INTEGER NOT NULL,  -- Unix nanoseconds; 0 for a time that is not known
    PRIMARY KEY (table_id, id, user_id)
) WITHOUT ROWID;
CREATE INDEX sightings_by_user ON sightings (user_id);
INSERT OR IGNORE INTO sightings
SELECT table_id, thread_id, user_id, 0 FROM entries
WHERE thread_id IS NOT NULL AND user_id IS NOT NULL AND pressed_by IS NULL;
