-- dialect: tsql
-- edge: src.batches.id -> dw.runs.batch
-- edge: src.rates.rate -> dw.runs.price
-- edge: src.orders.net -> dw.runs.price
-- edge: src.batches.name -> dw.names.name
-- constant: dw.runs.outcome
-- problem: partial sp_msforeachdb runs or moves
CREATE PROCEDURE dw.last_batch AS
BEGIN
  DECLARE @id int = (SELECT max(id) FROM src.batches);
  SELECT name FROM src.batches;
  RETURN @id;
END
GO
CREATE PROCEDURE dw.tidy AS RETURN 0
GO
CREATE FUNCTION dw.in_euros(@net money) RETURNS money AS
BEGIN RETURN @net * (SELECT rate FROM src.rates) END
GO
CREATE PROCEDURE dw.run AS
BEGIN
  DECLARE @batch int, @outcome int, @price money, @net money = (SELECT sum(net) FROM src.orders);
  EXEC @batch = dw.last_batch;
  EXEC @outcome = dw.tidy;
  EXEC @price = dw.in_euros @net;
  INSERT INTO dw.runs (batch, price, outcome) VALUES (@batch, @price, @outcome);
  INSERT INTO dw.names (name) EXEC dw.last_batch;
  EXEC sp_MSforeachtable 'UPDATE STATISTICS ?';
  EXEC sp_MSforeachdb 'INSERT INTO dw.sizes (pages) SELECT size FROM [?].sys.database_files';
END
