-- A grant with a method is of one kind of write. With neither that nor a weight, it is of reading the site.
CREATE TABLE wider_grants (
  site      TEXT NOT NULL,
  weight    TEXT NOT NULL,
  method    TEXT NOT NULL,
  path      TEXT NOT NULL,
  operation TEXT NOT NULL,
  created   INTEGER NOT NULL,
  PRIMARY KEY (site, weight, method, path, operation)
);
INSERT INTO wider_grants SELECT site, weight, '', '', '', created FROM grants;
DROP TABLE grants;
ALTER TABLE wider_grants RENAME TO grants;

-- One row for each write, in the order of their rowids. step is the number of the step that caused it, or 0.
CREATE TABLE receipts (
  task_id   TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  id        TEXT NOT NULL,
  step      INTEGER NOT NULL,
  method    TEXT NOT NULL,
  url       TEXT NOT NULL,
  operation TEXT NOT NULL,
  fate      TEXT NOT NULL,
  status    INTEGER NOT NULL,
  -- Set while it is held where the browser would send it if the debugger went.
  exposed   INTEGER NOT NULL,
  -- Set if it is no step's doing, or goes to another site than its page's.
  aside     INTEGER NOT NULL,
  PRIMARY KEY (task_id, id)
);
CREATE INDEX receipts_by_step ON receipts (task_id, step);
