-- dialect: snowflake
-- schema: dw
-- edge: dw.s.net -> dw.t.amount
-- edge: dw.s.x -> dw.t.d
-- edge: dw.s.amount -> dw.t.gross
-- edge: dw.s.x, dw.s.y -> dw.t.x
-- edge: dw.s.amount -> dw.t.z

CREATE TABLE t AS SELECT COALESCE(x, y) AS x, x * 2 AS d, amount AS gross, net AS amount, amount - 1
  AS z FROM s;
