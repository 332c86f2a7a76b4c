-- dialect: postgres
-- edge: src.orders.net -> fresh.sales.net
-- edge: src.orders.tax -> dw.taxes.tax
-- problem: partial which tables get a new schema
-- problem: partial how the table is filled

CREATE TABLE fresh.sales AS SELECT net FROM src.orders;
ALTER SCHEMA fresh RENAME TO live;
ALTER SCHEMA live OWNER TO analyst;
ALTER TABLE dw.taxes ALTER COLUMN doubled SET EXPRESSION AS (tax * 2);
SELECT pg_background_launch('INSERT INTO dw.taxes (tax) SELECT tax FROM src.orders');
