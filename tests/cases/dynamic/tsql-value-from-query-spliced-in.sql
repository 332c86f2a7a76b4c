-- dialect: tsql
-- schema: dw
-- edge: dw.s.a -> dw.t.a
-- edge: dw.c.ts -> dw.t.d
-- filter: dw.c.n, dw.s.k -> dw.t

DECLARE @sql nvarchar(max), @d varchar(9), @n int;
SET @d = (SELECT MAX(ts) FROM dw.c);
SET @n = (SELECT MAX(n) FROM dw.c);
SET @sql = 'INSERT dw.t (a, d) SELECT a, ''' + @d + ''' FROM dw.s WHERE k > ' + CAST(@n AS varchar);
EXEC (@sql)
