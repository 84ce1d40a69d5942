-- Each field of a clock gets a column, as in every other table of records.
PRAGMA secure_delete = ON;

CREATE TABLE new_clocks (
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
INSERT INTO new_clocks
SELECT table_id, number, json_extract(detail, '$.name'), json_extract(detail, '$.size'),
    coalesce(json_extract(detail, '$.value'), 0), coalesce(json_extract(detail, '$.hidden'), 0),
    coalesce(json_extract(detail, '$.on_cost'), 0), removed
FROM clocks;
DROP TABLE clocks;
ALTER TABLE new_clocks RENAME TO clocks;
