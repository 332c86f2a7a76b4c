-- dialect: tsql
-- edge: src.sales2019.net -> dw.sales.net
-- edge: src.sales${year}.net -> dw.sales.net
-- edge: src.fees.fee -> dw.fees.fee
-- edge: src.north.tax -> dw.taxes.tax
-- edge: src.south.tax -> dw.taxes.tax
-- filter: src.fees.batch -> dw.fees
-- problem: partial year in the dynamic SQL is not known

DECLARE @year int = 2019, @sql nvarchar(max);
WHILE @year < 2024
BEGIN
    SET @sql = 'INSERT INTO dw.sales (net) SELECT net FROM src.sales' + CAST(@year AS varchar(4));
    EXEC (@sql);
    SET @year += 1;
END
GO

-- A counter that is only a value hides nothing.
DECLARE @batch int = 0, @sql nvarchar(max);
WHILE @batch < 9
BEGIN
    SET @batch = @batch + 1;
    SET @sql = 'INSERT INTO dw.fees (fee) SELECT fee FROM src.fees WHERE batch = ' + STR(@batch + 1);
    EXEC (@sql);
END
GO

DECLARE @region sysname = 'north';
WHILE 1 = 1
BEGIN
    EXEC ('INSERT INTO dw.taxes (tax) SELECT tax FROM src.' + @region);
    IF @region = 'south' BREAK;
    SET @region = 'south';
END
