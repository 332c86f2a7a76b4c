-- dialect: tsql
-- schema: dw
-- edge: dw.u.r -> dw.t.b
-- edge: dw.u.z -> dw.t.c

CREATE TABLE dw.s (id int, a int, b int);
GO
SELECT * INTO #a FROM dw.s WHERE 1 = 0;
ALTER TABLE #a ADD c int;
INSERT #a SELECT p, q, r, z FROM dw.u;
INSERT dw.t (b, c) SELECT b, c FROM #a
