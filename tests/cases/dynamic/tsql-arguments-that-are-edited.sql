-- dialect: tsql
-- edge: src.orders.id -> dw.orders.id
-- edge: src.shops.id -> dw.shops.id
-- edge: src.rates.id -> dw.rates.id
-- edge: src.items.id -> dw.items.id

CREATE PROCEDURE etl.promote @staged sysname AS
BEGIN
    DECLARE @name sysname = REPLACE(@staged, 'stg_', '');
    EXEC ('INSERT INTO dw.' + @name + ' (id) SELECT id FROM src.' + @name);
END
GO
CREATE PROCEDURE etl.fill @template nvarchar(max), @name sysname AS
BEGIN
    SET @template = REPLACE(@template, '#name#', @name);
    EXEC (@template);
END
GO
CREATE PROCEDURE etl.copy @name sysname AS
EXEC ('INSERT INTO dw.' + @name + ' (id) SELECT id FROM src.' + @name)
GO
CREATE PROCEDURE etl.copy_old @old sysname AS
BEGIN
    SET @old = REPLACE(@old, '_old', '');
    EXEC etl.copy @old;
END
GO
EXEC etl.promote 'stg_orders';
EXEC etl.promote 'stg_shops';
EXEC etl.fill 'INSERT INTO dw.#name# (id) SELECT id FROM src.#name#', 'rates';
EXEC etl.copy_old 'items_old';
