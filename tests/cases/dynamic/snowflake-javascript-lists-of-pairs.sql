-- dialect: snowflake
-- edge: src.orders.net -> dw.sales.amount
-- edge: src.orders.tax -> dw.sales.vat

CREATE PROCEDURE etl.copy() RETURNS string LANGUAGE javascript AS $$
    var pairs = [['amount', 'net']];
    pairs.push(['vat', 'tax']);
    for (const pair of pairs) {
        snowflake.execute({
            sqlText: `INSERT INTO dw.sales (${pair[0]}) SELECT ${pair[1]} FROM src.orders`
        });
    }
$$;
