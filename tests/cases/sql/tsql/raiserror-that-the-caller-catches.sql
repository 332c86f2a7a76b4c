-- dialect: tsql
-- edge: dbo.s.a -> dbo.t.x
-- filter: dbo.s.b -> dbo.t

CREATE TABLE s (a int, b int); CREATE TABLE t (x int)
GO
CREATE PROC chk AS IF EXISTS (SELECT 1 FROM s WHERE b IS NULL) RAISERROR('bad', 16, 1)
GO
CREATE PROC p AS BEGIN TRY EXEC chk; INSERT t SELECT a FROM s END TRY BEGIN CATCH THROW END CATCH
