-- dialect: tsql
-- edge: dbo.stage.amount -> dbo.sales.amount
-- problem: partial etl.get_rate is not defined
-- problem: partial etl.is_ready is not defined

CREATE PROC load_sales AS
DECLARE @rate money = 1, @rc int = 0
EXEC etl.write_log @rate
EXEC etl.get_rate 'EUR', @rate = @rate OUTPUT
EXEC @rc = etl.is_ready
IF @rc <> 0 RETURN
EXEC @rc = sp_getapplock 'sales', 'Exclusive'
INSERT sales (amount) SELECT amount * @rate FROM stage
