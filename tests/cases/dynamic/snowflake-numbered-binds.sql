-- dialect: snowflake
-- edge: src.orders.net -> dw.sales.amount
-- edge: src.orders.tax -> dw.sales.vat

EXECUTE IMMEDIATE $$
DECLARE
    net NUMBER;
    tax NUMBER;
BEGIN
    SELECT max(o.net), max(o.tax) INTO :net, :tax FROM src.orders AS o;
    EXECUTE IMMEDIATE 'INSERT INTO dw.sales (vat, amount) VALUES (:2, :1)' USING (net, tax);
END
$$;
