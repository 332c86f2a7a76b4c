-- dialect: bigquery
-- schema: dw
-- edge: dw.events.event_params -> dw.t.page
-- edge: dw.events.user_id -> dw.t.user_id
-- filter: dw.events.event_params -> dw.t

CREATE TABLE dw.t AS SELECT user_id, (SELECT value.string_value FROM UNNEST(event_params) WHERE key
  = 'page') page FROM dw.events;
