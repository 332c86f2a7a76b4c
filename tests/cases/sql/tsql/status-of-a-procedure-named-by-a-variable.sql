-- dialect: tsql
-- edge: dbo.stage.amount, dbo.rates.rate, dbo.stage.currency -> dbo.sales.amount
-- edge: dbo.stage.amount -> dbo.checked.amount
-- filter: dbo.control.is_open -> dbo.sales
-- filter: dbo.control.has_failed -> dbo.checked

CREATE PROC get_rate @currency int, @rate money OUTPUT AS
SELECT @rate = max(rate) + @currency FROM rates
IF (SELECT is_open FROM control) = 0 RETURN 1
GO
CREATE PROC load_sales AS
DECLARE @rc int, @r money, @c int = (SELECT max(currency) FROM stage), @name sysname = 'dbo.get_rate'
EXEC @rc = @name @c, @rate = @r OUTPUT
IF @rc = 0 INSERT sales (amount) SELECT amount * @r FROM stage
GO
CREATE PROC load_checked AS
DECLARE @err int
SET @err = @@ERROR
IF EXISTS (SELECT 1 FROM control WHERE has_failed = 1) SET @err = 50001
IF @err <> 0 RETURN
INSERT checked (amount) SELECT amount FROM stage
