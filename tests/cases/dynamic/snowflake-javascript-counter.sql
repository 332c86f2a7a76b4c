-- dialect: snowflake
-- edge: src.shard1.net -> dw.sales.net
-- edge: src.shard${i}.net -> dw.sales.net
-- problem: partial i in the dynamic SQL is not known

CREATE PROCEDURE etl.gather() RETURNS string LANGUAGE javascript AS $$
    for (var i = 1; i < 4; i++) {
        snowflake.execute({sqlText: `INSERT INTO dw.sales (net) SELECT net FROM src.shard${i}`});
        snowflake.execute({sqlText: `INSERT INTO dw.done (shard) VALUES (${i})`});
    }
$$;
