-- dialect: tsql
-- edge: src.sales202003.net -> dw.joined.net
-- edge: src.month03.net -> dw.padded.net
-- edge: src.north_sales.net -> dw.trimmed.net
-- edge: src.given.net -> dw.chosen.net
-- edge: src.usual.net -> dw.chosen.net
-- edge: src.everything.net -> dw.compared.net
-- may: src.changes.net -> dw.compared.net
-- edge: src.month${format}.net -> dw.formatted.net
-- problem: partial format in the dynamic SQL is not known

CREATE PROCEDURE etl.run @special bit AS
BEGIN
    DECLARE @year char(4) = '2020', @month char(2) = '03', @number int = 3, @sql nvarchar(max);
    DECLARE @period char(6) = @year + @month, @region char(8) = 'north   ', @table sysname;
    DECLARE @mode char(4) = 'FULL';

    EXEC ('INSERT INTO dw.joined (net) SELECT net FROM src.sales' + @period);

    SET @sql = 'INSERT INTO dw.padded (net) SELECT net FROM src.month';
    SET @sql += RIGHT('0' + CAST(@number AS varchar), 2);
    EXEC (@sql);

    SET @sql = 'INSERT INTO dw.trimmed (net) SELECT net FROM src.' + RTRIM(@region) + '_sales';
    EXEC (@sql);

    IF @special = 1 SET @table = 'given';
    SET @sql = 'INSERT INTO dw.chosen (net) SELECT net FROM src.' + ISNULL(@table, 'usual');
    EXEC (@sql);

    SET @sql = 'INSERT INTO dw.compared (net) SELECT net FROM src.'
        + CASE WHEN @mode = 'full' THEN 'everything' ELSE 'changes' END;
    EXEC (@sql);

    SET @sql = 'INSERT INTO dw.formatted (net) SELECT net FROM src.month' + FORMAT(@number, '00');
    EXEC (@sql);
END
