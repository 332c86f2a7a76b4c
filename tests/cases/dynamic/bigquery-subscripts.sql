-- dialect: bigquery
-- edge: src.orders.net -> dw.from_zero.amount
-- edge: src.orders.tax -> dw.from_one.amount

DECLARE names ARRAY<STRING> DEFAULT ['amount', 'net', 'tax'];
EXECUTE IMMEDIATE FORMAT(
    'INSERT INTO dw.from_zero (%s) SELECT %s FROM src.orders', names[0], names[OFFSET(1)]);
EXECUTE IMMEDIATE FORMAT(
    'INSERT INTO dw.from_one (%s) SELECT %s FROM src.orders', names[ORDINAL(1)], names[ORDINAL(3)]);
