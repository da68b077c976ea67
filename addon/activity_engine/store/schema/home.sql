-- Times are Unix seconds.

CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);

CREATE TABLE nodes (id TEXT PRIMARY KEY, room TEXT NOT NULL, json TEXT NOT NULL);

CREATE TABLE answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    room TEXT NOT NULL,
    start REAL NOT NULL,
    end REAL NOT NULL,
    zone TEXT,
    activity TEXT, -- A node's id, 'nothing', or NULL for "can't tell".
    corrections INTEGER NOT NULL DEFAULT 0, -- How many later answers stand over this one.
    description TEXT, -- JSON, if the answer is a model's.
    waiting INTEGER NOT NULL DEFAULT 0 -- Whether the description has yet to be given a place in the tree.
);
CREATE INDEX answers_by_time ON answers (room, start);

CREATE TABLE episodes (
    id TEXT PRIMARY KEY,
    room TEXT NOT NULL,
    activity TEXT NOT NULL,
    zone TEXT,
    start REAL NOT NULL,
    end REAL NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX episodes_by_end ON episodes (end);
CREATE INDEX episodes_by_activity ON episodes (activity, end);

-- The value is a number, a word, or NULL while the entity was unavailable.
CREATE TABLE states (entity TEXT, t REAL, value, PRIMARY KEY (entity, t)) WITHOUT ROWID;

-- When each entity was watched. A state does not hold beyond these spans.
CREATE TABLE watches (entity TEXT, start REAL, end REAL NOT NULL, PRIMARY KEY (entity, start)) WITHOUT ROWID;

-- A minute of a fast sensor's signals, as minutes.py compresses it.
CREATE TABLE signals (sensor TEXT, start INTEGER, packed BLOB NOT NULL, PRIMARY KEY (sensor, start));
