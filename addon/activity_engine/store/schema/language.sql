-- Every request to a model, written before it is sent. The problem is NULL once it has been answered well.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    time REAL NOT NULL,
    url TEXT NOT NULL,
    model TEXT NOT NULL,
    purpose TEXT NOT NULL,
    images INTEGER NOT NULL,
    tokens_in INTEGER NOT NULL DEFAULT 0,
    tokens_out INTEGER NOT NULL DEFAULT 0,
    problem TEXT DEFAULT 'no reply has come'
);
CREATE INDEX calls_by_time ON calls (time);
