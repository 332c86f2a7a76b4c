-- dialect: oracle
-- edge: dw.s.g, dw.s.v -> dw.t.a
-- filter: dw.s.k -> dw.t

CREATE TABLE dw.t AS
SELECT "'A'" AS a FROM (SELECT k, g, v FROM dw.s) PIVOT (sum(v) FOR g IN ('A', 'B'));
