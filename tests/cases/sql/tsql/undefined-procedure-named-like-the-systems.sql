-- dialect: tsql
-- problem: partial the procedure dbo.sp_orders is not defined
-- call: case.sql -> dbo.sp_orders
CREATE TABLE dbo.t (a int);
INSERT INTO dbo.t (a) EXEC dbo.sp_orders;
INSERT INTO dbo.t (a) EXEC sp_who;
INSERT INTO dbo.t (a) EXEC master.dbo.xp_fixeddrives;
