-- For the task of a server's agent: that server's name, and the task that handed it over, if one did.
ALTER TABLE tasks ADD COLUMN server TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN parent TEXT NOT NULL DEFAULT '';
