-- Each of a trail's traces, reads and results becomes an attachment of its own.
CREATE TEMP TABLE trails AS SELECT task_id, CAST(data AS TEXT) AS trail FROM attachments WHERE name = 'trail';

INSERT INTO attachments SELECT task_id, 'trace/' || key, CAST(value AS BLOB) FROM trails, json_each(trail, '$.traces');
INSERT INTO attachments SELECT task_id, printf('read/%06d', key), CAST(value AS BLOB) FROM trails, json_each(trail, '$.reads');
INSERT INTO attachments SELECT task_id, 'result/' || key, CAST(json_quote(value) AS BLOB) FROM trails, json_each(trail, '$.results');
UPDATE attachments SET data = CAST(json_remove(CAST(data AS TEXT), '$.traces', '$.reads', '$.results') AS BLOB) WHERE name = 'trail';

DROP TABLE trails;
