-- dialect: tsql
-- edge: dbo.s.doc, dbo.cfg.n -> dbo.t.v

CREATE TABLE s (doc xml); CREATE TABLE t (v int); CREATE TABLE cfg (n int)
GO
DECLARE @n int = (SELECT max(n) FROM cfg)
INSERT t SELECT doc.value('(/a/b[position()=sql:variable("@n")])[1]', 'int') FROM s
