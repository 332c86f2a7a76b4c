-- Only in a function does a query go on from RETURN. A variable may give TOP its number.
-- dialect: tsql
-- edge: dbo.orders.id -> dbo.sample.id
IF 1 = 0 RETURN
SELECT TOP $(rows) id INTO sample FROM orders
