-- dialect: tsql
-- schema: dw
-- edge: dw.c.x, dw.c.y -> dw.t.d
-- filter: dw.c.y, dw.s.n -> dw.t

DECLARE @sql nvarchar(max), @a varchar(9), @b varchar(9);
SELECT @a = x, @b = y FROM dw.c;
SET @sql = 'INSERT dw.t (d) SELECT ''' + @a + '-' + @b + ''' FROM dw.s WHERE n LIKE ''' + @b +
  '%''';
EXEC (@sql)
