-- dialect: postgres
-- edge: src.orders.net -> dw.sales.amount

-- A conversion with no position takes the argument after the last one that was used.
DO $$
BEGIN
    EXECUTE format('INSERT INTO dw.sales (%2$I) SELECT %I FROM src.%1$I', 'orders', 'amount', 'net');
END $$;
