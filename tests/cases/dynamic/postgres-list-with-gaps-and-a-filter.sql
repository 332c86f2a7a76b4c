-- dialect: postgres
-- edge: src.orders.net -> dw.sales.net
-- edge: src.orders.tax -> dw.sales.vat

DO $$
DECLARE
    it record;
BEGIN
    FOR it IN SELECT 'net' AS target, NULL AS source UNION ALL SELECT 'vat', 'tax' LOOP
        EXECUTE format(
            'INSERT INTO dw.sales (%I) SELECT %I FROM src.orders',
            it.target, coalesce(it.source, it.target)
        );
    END LOOP;
    FOR it IN SELECT name FROM (VALUES ('orders', true), ('old', false)) AS t (name, used) WHERE used
    LOOP
        EXECUTE 'INSERT INTO dw.sales (net) SELECT net FROM src.' || it.name;
    END LOOP;
END $$;
