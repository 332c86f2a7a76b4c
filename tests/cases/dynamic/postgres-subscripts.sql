-- dialect: postgres
-- edge: src.orders.net -> dw.plain.amount
-- edge: src.orders.net -> dw.sliced.amount
-- edge: src.orders.tax -> dw.sliced.vat
-- edge: src.orders.net -> dw.nested.amount
-- edge: src.orders.tax -> dw.nested.vat
-- edge: src.orders.fee -> dw.split.charge
-- edge: src.orders.fee -> dw.given.charge
-- edge: src.orders.tax -> audit.orders.seen
-- problem: partial pair in the dynamic SQL is not known

CREATE TABLE src.orders (net numeric, tax numeric, fee numeric);

DO $$
DECLARE
    names text[] := ARRAY['amount', 'net', 'tax'];
    pairs text[] := '{{amount, net}, {vat, tax}}';
    pair text[];
    copy text := 'INSERT INTO dw.%I (%I) SELECT %I FROM src.orders';
BEGIN
    EXECUTE format(copy, 'plain', names[1], names[2]);
    FOREACH pair SLICE 1 IN ARRAY pairs LOOP
        EXECUTE format(copy, 'sliced', pair[1], pair[2]);
    END LOOP;
    FOR i IN 1..array_length(pairs, 1) LOOP
        EXECUTE format(copy, 'nested', pairs[i][1], pairs[i][2]);
    END LOOP;
    pair := string_to_array('charge=fee', '=');
    EXECUTE format(copy, 'split', pair[1], pair[2]);
END $$;

CREATE PROCEDURE etl.copy(pair text[]) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('INSERT INTO dw.given (%I) SELECT %I FROM src.orders', pair[1], pair[2]);
END $$;
CALL etl.copy(ARRAY['charge', 'fee']);

-- The places of entries that are set one by one are not followed.
DO $$
DECLARE
    pair text[];
BEGIN
    pair[1] := 'old';
    pair[2] := 'new';
    EXECUTE format('INSERT INTO dw.plain (amount) VALUES (%s)', pair[2]);
END $$;

CREATE FUNCTION audit.keep() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('INSERT INTO audit.%I (seen) SELECT ($1).%I', TG_ARGV[0], TG_ARGV[1]) USING NEW;
    RETURN NULL;
END $$;
CREATE TRIGGER keep AFTER INSERT ON src.orders
FOR EACH ROW EXECUTE FUNCTION audit.keep('orders', 'tax');
