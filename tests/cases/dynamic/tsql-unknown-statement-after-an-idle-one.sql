-- dialect: tsql
-- problem: partial query in the dynamic SQL is not known
-- problem: partial load in the dynamic SQL is not known

CREATE PROCEDURE etl.elsewhere @query nvarchar(max) AS EXEC ('USE archive; ' + @query)
GO
CREATE PROCEDURE etl.quietly @load nvarchar(max) AS EXEC ('SET NOCOUNT ON ' + @load)
GO
CREATE PROCEDURE etl.tidy @name sysname AS EXEC ('ALTER INDEX ALL ON ' + @name + ' REBUILD')
