-- dialect: trino
-- edge: src.sales.net -> dw.sales.amount
-- edge: src.sales.tax -> dw.sales.vat

INSERT INTO dw.sales (amount, vat)
SELECT money.amount, money.vat
FROM (SELECT CAST(ROW(net, tax) AS ROW(amount double, vat double)) AS money FROM src.sales);
