-- dialect: tsql
-- edge: dbo.u.id -> dbo.t.who

CREATE TABLE u (id varbinary(128)); CREATE TABLE t (who varbinary(128))
GO
DECLARE @b varbinary(128) = (SELECT max(id) FROM u)
SET CONTEXT_INFO @b
INSERT t SELECT CONTEXT_INFO()
