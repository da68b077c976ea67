-- Time of which nothing may be stored. The reason is 'paused', 'unused' or 'forgotten'.
-- A row with no sensor is about the whole room, and one with no room either is about the whole home.
-- The end is infinite while a room is still paused or a sensor still unused.
CREATE TABLE blanks (
    reason TEXT NOT NULL,
    room TEXT NOT NULL,
    sensor TEXT NOT NULL,
    start REAL NOT NULL,
    end REAL NOT NULL
);
CREATE INDEX blanks_by_end ON blanks (end);
