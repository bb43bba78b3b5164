-- Times are Unix milliseconds.
CREATE TABLE tasks (
  id          TEXT PRIMARY KEY,
  goal        TEXT NOT NULL,
  client      TEXT NOT NULL,
  client_id   TEXT NOT NULL,
  call_id     TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  awaited     INTEGER NOT NULL,
  source      TEXT NOT NULL,
  state       TEXT NOT NULL,
  summary     TEXT NOT NULL,
  url         TEXT NOT NULL,
  steps       INTEGER NOT NULL,
  next_ref    INTEGER NOT NULL,
  created     INTEGER NOT NULL,
  updated     INTEGER NOT NULL
);
CREATE INDEX tasks_by_creation ON tasks (created);
CREATE INDEX tasks_by_state ON tasks (state);
CREATE INDEX tasks_by_call ON tasks (call_id);
CREATE INDEX tasks_awaited ON tasks (fingerprint) WHERE awaited;

-- What is large or written once stands apart, so that updating a task stays cheap.
CREATE TABLE attachments (
  task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  name    TEXT NOT NULL,
  data    BLOB NOT NULL,
  PRIMARY KEY (task_id, name)
);

CREATE TABLE steps (
  task_id  TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  number   INTEGER NOT NULL,
  order_id INTEGER NOT NULL,
  position INTEGER NOT NULL,
  status   TEXT NOT NULL,
  view     TEXT NOT NULL,
  PRIMARY KEY (task_id, number),
  UNIQUE (task_id, order_id, position)
);

CREATE TABLE messages (
  task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
  number  INTEGER NOT NULL,
  body    TEXT NOT NULL,
  PRIMARY KEY (task_id, number)
);
