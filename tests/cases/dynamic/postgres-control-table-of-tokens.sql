-- dialect: postgres
-- edge: src.north.net -> dw.sales.net
-- filter: etl.tokens.token, etl.tokens.paused -> dw.sales

CREATE TABLE etl.tokens (token text, paused boolean);
INSERT INTO etl.tokens VALUES ('region', 'no'), ('net', 'yes');

DO $$
DECLARE
    it record;
BEGIN
    FOR it IN SELECT token FROM etl.tokens WHERE NOT paused LOOP
        EXECUTE replace('INSERT INTO dw.sales (net) SELECT net FROM src.region', it.token, 'north');
    END LOOP;
END $$;
