-- Summaries that the nightly load keeps as tables.

CREATE TABLE mart.daily_sales (
    sales_date date NOT NULL,
    channel    text NOT NULL,
    orders     integer NOT NULL,
    units      integer NOT NULL,
    revenue    numeric(14, 2) NOT NULL,
    margin     numeric(14, 2) NOT NULL,
    PRIMARY KEY (sales_date, channel)
);

CREATE TABLE mart.customer_value (
    customer_id     integer PRIMARY KEY,
    full_name       text NOT NULL,
    region          text NOT NULL,
    last_order_date date NOT NULL,
    lifetime_value  numeric(14, 2) NOT NULL,
    revenue_share   numeric(5, 4),
    segment         text NOT NULL DEFAULT 'new'
);

CREATE PROCEDURE etl.load_daily_sales(p_since date)
LANGUAGE plpgsql AS $$
DECLARE
    v_rows bigint;
BEGIN
    DELETE FROM mart.daily_sales WHERE sales_date >= p_since;

    INSERT INTO mart.daily_sales (sales_date, channel, orders, units, revenue, margin)
    SELECT order_date,
           channel,
           count(DISTINCT order_id),
           sum(quantity),
           sum(net_amount),
           sum(net_amount - cost_amount)
    FROM core.fact_sales
    WHERE order_date >= p_since
    GROUP BY order_date, channel;

    GET DIAGNOSTICS v_rows = ROW_COUNT;
    CALL etl.log_step('daily_sales', v_rows);
END;
$$;

CREATE PROCEDURE etl.load_customer_value()
LANGUAGE plpgsql AS $$
DECLARE
    v_total_revenue numeric;
    v_rows bigint;
BEGIN
    TRUNCATE mart.customer_value;

    -- Lineage passes through a variable: revenue_share comes from mart.daily_sales.revenue.
    SELECT sum(revenue) INTO v_total_revenue FROM mart.daily_sales;

    INSERT INTO mart.customer_value (customer_id, full_name, region, last_order_date,
                                     lifetime_value, revenue_share)
    SELECT customer.customer_id,
           customer.full_name,
           customer.region,
           max(sale.order_date),
           sum(sale.net_amount),
           sum(sale.net_amount) / nullif(v_total_revenue, 0)
    FROM core.dim_customer AS customer
    JOIN core.fact_sales AS sale ON sale.customer_id = customer.customer_id
    GROUP BY customer.customer_id, customer.full_name, customer.region;

    GET DIAGNOSTICS v_rows = ROW_COUNT;

    UPDATE mart.customer_value
    SET segment = CASE WHEN lifetime_value >= 200 THEN 'key' ELSE 'regular' END
    WHERE lifetime_value >= 100;

    CALL etl.log_step('customer_value', v_rows);
END;
$$;
