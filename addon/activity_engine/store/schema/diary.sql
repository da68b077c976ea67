-- When someone was doing something that a taught room did not know.
CREATE TABLE unfamiliar (room TEXT NOT NULL, start REAL NOT NULL, end REAL NOT NULL);
CREATE INDEX unfamiliar_by_end ON unfamiliar (end);
