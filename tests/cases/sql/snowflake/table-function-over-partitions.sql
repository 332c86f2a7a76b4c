-- dialect: snowflake
-- schema: dw
-- edge: dw.s.k, dw.u.b -> dw.t.q
-- filter: dw.s.g -> dw.t

CREATE FUNCTION f(x int) RETURNS TABLE (p int, q int) AS 'SELECT a, b + x FROM u';
CREATE TABLE t AS SELECT r.q FROM s, TABLE(f(s.k) OVER (PARTITION BY s.g)) r;
