-- dialect: bigquery
-- schema: dw
-- edge: dw.events.item_name, dw.events.items -> dw.t.item_name
-- edge: dw.events.user_id -> dw.t.user_id
-- filter: dw.events.items -> dw.t
-- problem: partial may belong to a table or to its UNNEST

CREATE TABLE dw.t AS SELECT e.user_id, item_name FROM dw.events e, UNNEST(e.items);
