-- dialect: tsql
-- edge: dbo.stage.amount -> dbo.checked.amount
-- edge: dbo.stage.amount -> dbo.passed_on.amount
-- edge: dbo.stage.amount -> dbo.counted.amount
-- edge: dbo.stage.amount -> dbo.anyway.amount
-- edge: dbo.stage.amount -> dbo.copied.amount
-- filter: dbo.rejects.severity -> dbo.checked
-- filter: dbo.rejects.severity -> dbo.passed_on
-- filter: dbo.batches.state -> dbo.counted
-- filter: dbo.switches.is_off -> dbo.copied

CREATE PROC validate AS
IF EXISTS (SELECT * FROM rejects WHERE severity > 2) RETURN 1
RETURN 0
GO
CREATE PROC wrapper AS
DECLARE @rc int
EXEC @rc = validate
IF @rc <> 0 RETURN -1
GO
CREATE PROC open_batches AS RETURN (SELECT count(*) FROM batches WHERE state = 'open')
GO
-- Only an error makes this one give anything but 0.
CREATE PROC copy_rows AS
IF EXISTS (SELECT * FROM switches WHERE is_off = 1) RETURN 0
INSERT copied (amount) SELECT amount FROM stage
IF @@ERROR <> 0 RETURN 1
RETURN 0
GO
CREATE PROC load_checked AS
DECLARE @rc int
EXEC @rc = validate
IF @rc <> 0 RETURN
INSERT checked (amount) SELECT amount FROM stage
GO
CREATE PROC load_passed_on AS
DECLARE @rc int
EXEC @rc = wrapper
IF @rc <> 0 GOTO done
INSERT passed_on (amount) SELECT amount FROM stage
done:
GO
CREATE PROC load_counted AS
DECLARE @open int
EXEC @open = open_batches
IF @open = 0 INSERT counted (amount) SELECT amount FROM stage
GO
CREATE PROC load_anyway AS
DECLARE @rc int
EXEC @rc = copy_rows
IF @rc <> 0 RETURN
INSERT anyway (amount) SELECT amount FROM stage
