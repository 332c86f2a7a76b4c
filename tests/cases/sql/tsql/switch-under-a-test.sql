-- dialect: tsql
-- edge: dbo.s.a -> stg.f.x
-- edge: stg.f.x -> dbo.f.x
-- filter: dbo.ctl.p -> dbo.f

CREATE TABLE s (a int); CREATE TABLE stg.f (x int); CREATE TABLE f (x int); CREATE TABLE ctl (p int)
GO
CREATE PROC p AS
INSERT stg.f SELECT a FROM s
IF (SELECT p FROM ctl) = 1 ALTER TABLE stg.f SWITCH TO f PARTITION 1
