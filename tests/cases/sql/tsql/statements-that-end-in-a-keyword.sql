-- With no semicolon, the last word of one statement must not join it to the next.
-- dialect: tsql
-- edge: dbo.t.b -> dbo.t.a
-- edge: dbo.t.d -> dbo.t.c
-- edge: dbo.t.e -> dbo.copy.e
-- edge: dbo.t.f -> dbo.log.f
-- edge: dbo.t.g -> dbo.log.g
-- filter: dbo.old.day -> dbo.old
CREATE PROCEDURE dbo.fill @start date AS
SET NOCOUNT ON
UPDATE t SET a = b
SET XACT_ABORT ON
DELETE FROM old WHERE day < @start
UPDATE t SET c = d
ALTER TABLE t NOCHECK CONSTRAINT ALL
SELECT e INTO copy FROM t
DECLARE @f int, @g int, @rows int
UPDATE STATISTICS t
SET @f = (SELECT max(f) FROM t)
DECLARE each_g CURSOR FOR SELECT g FROM t FOR UPDATE
SET @rows = 0
OPEN each_g
PRINT @rows
FETCH NEXT FROM each_g INTO @g
INSERT INTO log (f, g) VALUES (@f, @g)
