-- dialect: spark
-- edge: src.sales.id -> dw.amounts.id
-- edge: src.sales.net, src.sales.tax -> dw.amounts.amount
-- constant: dw.amounts.kind

CREATE TABLE dw.amounts (id int, kind string, amount double);
INSERT INTO dw.amounts SELECT id, stack(2, 'net', net, 'tax', tax) FROM src.sales;
