-- dialect: tsql
-- schema: dw
-- edge: dw.c.ts -> dw.t.a
-- edge: dw.e.ts -> dw.t.b

DECLARE @a varchar(9), @b varchar(9);
SELECT @a = MAX(ts) FROM dw.c;
SELECT @b = MAX(ts) FROM dw.e;
EXEC ('INSERT dw.t (a, b) VALUES (''' + @a + ''', ''' + @b + ''')')
