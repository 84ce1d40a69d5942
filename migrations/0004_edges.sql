PRAGMA secure_delete = ON;

-- A receipt is kept for a day from its claim, however old the id that it is for.
CREATE TABLE new_receipts (
    id         INTEGER NOT NULL,                        -- Discord's
    purpose    TEXT    NOT NULL DEFAULT 'interaction',  -- one id can be both an interaction's and its panel's
    claimed_at INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (id, purpose)
) WITHOUT ROWID;
INSERT INTO new_receipts
SELECT abs(interaction_id), CASE WHEN interaction_id < 0 THEN 'panel' ELSE 'interaction' END,
    CAST(strftime('%s', 'now') AS INTEGER)
FROM receipts;
DROP TABLE receipts;
ALTER TABLE new_receipts RENAME TO receipts;

-- With these columns, all that waits can be sorted by card and by owner without reading an entry.
DROP INDEX entries_waiting;
CREATE INDEX entries_waiting ON entries (table_id, waits, number, parent, character, target, user_id, readers, thread_id)
WHERE waits IS NOT NULL;

-- The GMs who have been told that a hidden clock is full.
CREATE TABLE clock_notices (
    table_id INTEGER NOT NULL REFERENCES tables,
    user_id  INTEGER NOT NULL,
    clock    INTEGER NOT NULL,
    PRIMARY KEY (table_id, user_id, clock)
) WITHOUT ROWID;
CREATE INDEX clock_notices_by_user ON clock_notices (user_id);

-- The bytes in a table's log, for its quota.
ALTER TABLE tables ADD COLUMN size INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tables ADD COLUMN weighed_until INTEGER NOT NULL DEFAULT 0;  -- the last entry that `size` counts
UPDATE tables SET
    size = (SELECT total(length(CAST(event AS BLOB)) + 100) FROM entries WHERE table_id = tables.id)
        + (SELECT total(length(CAST(detail AS BLOB))) FROM changes WHERE table_id = tables.id),
    weighed_until = (SELECT coalesce(max(number), 0) FROM entries WHERE table_id = tables.id);

-- Earlier releases left a forgotten person's words on the rolls that answered their call.
UPDATE entries SET event = json_set(json_remove(event, '$.label', '$.attributes'), '$.inputs', json('{}'))
WHERE kind = 'roll' AND (table_id, parent) IN (
    SELECT table_id, number FROM entries INDEXED BY entries_by_kind
    WHERE kind != 'roll' AND kind = 'call' AND user_id IS NULL
);

-- Each row asks for the file to be rebuilt, since erased bytes can linger in the unused parts of its pages.
CREATE TABLE rebuilds (number INTEGER PRIMARY KEY AUTOINCREMENT);
INSERT INTO rebuilds SELECT NULL WHERE EXISTS (SELECT 1 FROM entries WHERE user_id IS NULL);
