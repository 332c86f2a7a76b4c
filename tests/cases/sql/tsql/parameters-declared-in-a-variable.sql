-- dialect: tsql
-- edge: dbo.s.a -> dbo.t.x
-- filter: dbo.s.d, dbo.wm.d -> dbo.t

CREATE TABLE s (a int, d date); CREATE TABLE t (x int); CREATE TABLE wm (d date)
GO
CREATE PROC p AS
DECLARE @d date, @sql nvarchar(max) = N'SELECT @o = max(d) FROM wm', @decl nvarchar(99) = N'@o date OUTPUT'
EXEC sp_executesql @sql, @decl, @d OUTPUT
EXEC sys.sp_executesql @params = N'@from date', @stmt = N'INSERT t SELECT a FROM s WHERE d > @from', @from = @d
