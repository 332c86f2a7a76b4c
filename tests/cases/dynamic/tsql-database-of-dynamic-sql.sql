-- dialect: tsql
-- database: home
-- edge: archive.src.orders.net -> archive.dw.sales.net
-- edge: home.src.orders.tax -> home.dw.sales.tax
-- edge: other.src.orders.fee -> other.dw.sales.fee
-- edge: home.src.orders.tip -> home.dw.sales.tip

EXEC ('USE archive; INSERT INTO dw.sales (net) SELECT net FROM src.orders');
INSERT INTO dw.sales (tax) SELECT tax FROM src.orders;
EXEC other.sys.sp_executesql N'INSERT INTO dw.sales (fee) SELECT fee FROM src.orders';
INSERT INTO dw.sales (tip) SELECT tip FROM src.orders;
