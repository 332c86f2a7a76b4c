-- dialect: tsql
-- edge: dbo.s.v -> dbo.t.v
-- filter: dbo.cfg.n -> dbo.t

CREATE TABLE s (v int); CREATE TABLE t (v int); CREATE TABLE cfg (n int)
GO
CREATE PROC p AS
DECLARE @n int = (SELECT n FROM cfg)
INSERT TOP (@n) INTO t SELECT v FROM s
