-- dialect: postgres
-- edge: src.orders.net -> dw.grown.net
-- edge: src.orders.tax -> dw.grown.tax
-- edge: src.orders.net -> dw.joined.net
-- edge: src.orders.tax -> dw.joined.tax
-- edge: src.orders.net -> dw.gathered.net
-- edge: src.orders.tax -> dw.gathered.tax
-- edge: src.orders.net -> dw.paired.amount
-- edge: src.orders.tax -> dw.paired.vat
-- edge: src.orders.net -> dw.passed.net
-- edge: src.orders.tax -> dw.passed.tax
-- edge: src.orders.net -> dw.variadic.net
-- edge: src.orders.fee -> dw.variadic.fee

CREATE TABLE src.orders (id int, net numeric, tax numeric, fee numeric);

DO $$
DECLARE
    names text[] := '{net}';
    spared text[] := ARRAY['id', 'fee'];
    name text;
    pair record;
    copy text := 'INSERT INTO dw.%I (%s) SELECT %s FROM src.orders';
BEGIN
    names := names || 'tax'::text;
    FOREACH name IN ARRAY names LOOP
        EXECUTE format(copy, 'grown', name, name);
    END LOOP;
    EXECUTE format(copy, 'joined', array_to_string(names, ', '), array_to_string(names, ', '));
    FOR pair IN SELECT * FROM unnest(ARRAY['amount', 'vat'], names) AS it (new, old) LOOP
        EXECUTE format(copy, 'paired', pair.new, pair.old);
    END LOOP;

    SELECT array_agg(column_name) INTO names FROM information_schema.columns
    WHERE table_name = 'orders' AND column_name <> ALL (spared);
    FOREACH name IN ARRAY names LOOP
        EXECUTE format('INSERT INTO dw.gathered (%I) SELECT %1$I FROM src.orders', name);
    END LOOP;
END $$;

CREATE PROCEDURE etl.copy(names text[]) LANGUAGE plpgsql AS $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY names LOOP
        EXECUTE format('INSERT INTO dw.passed (%I) SELECT %1$I FROM src.orders', name);
    END LOOP;
END $$;
CREATE PROCEDURE etl.run(wanted text[]) LANGUAGE plpgsql AS $$ BEGIN CALL etl.copy(wanted); END $$;
CALL etl.run('{net,tax}');

CREATE PROCEDURE etl.copy_all(VARIADIC names text[]) LANGUAGE plpgsql AS $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY names LOOP
        EXECUTE format('INSERT INTO dw.variadic (%I) SELECT %1$I FROM src.orders', name);
    END LOOP;
END $$;
CALL etl.copy_all('net', 'fee');
