-- dialect: tsql
-- edge: src.orders.net -> dw.sales.net
-- edge: dw.sales.net -> rpt.totals.net
-- edge: dw.rates_b.rate -> rpt.totals.rate
-- problem: partial rates is also a synonym of dw.rates_b

SELECT net INTO shadow.sales FROM src.orders;
ALTER SCHEMA dw TRANSFER shadow.sales;
ALTER SCHEMA dw TRANSFER TYPE::shadow.money;
INSERT INTO rpt.totals (net) SELECT net FROM dw.sales;
GO
CREATE SYNONYM dw.rates FOR dw.rates_a;
DROP SYNONYM dw.rates;
CREATE SYNONYM dw.rates FOR dw.rates_b;
INSERT INTO rpt.totals (rate) SELECT rate FROM dw.rates;
