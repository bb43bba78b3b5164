ALTER TABLE tasks ADD COLUMN tokens INTEGER NOT NULL DEFAULT 0;

-- An empty weight grants the site itself.
CREATE TABLE grants (
  site    TEXT NOT NULL,
  weight  TEXT NOT NULL,
  created INTEGER NOT NULL,
  PRIMARY KEY (site, weight)
);

CREATE TABLE thumbnails (
  task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  number  INTEGER NOT NULL,
  type    TEXT NOT NULL,
  data    BLOB NOT NULL,
  PRIMARY KEY (task_id, number)
);

-- For a task that runs a list: which of the list's steps this was, from 1.
ALTER TABLE steps ADD COLUMN place INTEGER NOT NULL DEFAULT 0;
