-- The whole load, in order.

CREATE PROCEDURE etl.nightly(p_since date)
LANGUAGE plpgsql AS $$
BEGIN
    CALL etl.load_staging();
    CALL etl.load_dim_customer();
    CALL etl.load_dim_product();
    CALL etl.load_facts();
    CALL etl.load_daily_sales(p_since);
    CALL etl.load_customer_value();
    REFRESH MATERIALIZED VIEW mart.product_performance;
END;
$$;

CALL etl.nightly('2024-01-01');
