-- Facts: one row per order line sold, and one per return.

CREATE TABLE core.fact_sales (
    order_line_id integer PRIMARY KEY,
    order_id      integer NOT NULL,
    order_date    date NOT NULL,
    customer_id   integer NOT NULL REFERENCES core.dim_customer,
    product_id    integer NOT NULL REFERENCES core.dim_product,
    channel       text NOT NULL,
    quantity      integer NOT NULL,
    net_amount    numeric(12, 2) NOT NULL,
    cost_amount   numeric(12, 2) NOT NULL
);

CREATE TABLE core.fact_returns (
    return_id     integer PRIMARY KEY,
    return_date   date NOT NULL,
    product_id    integer NOT NULL REFERENCES core.dim_product,
    quantity      integer NOT NULL,
    refund_amount numeric(12, 2) NOT NULL,
    reason        text NOT NULL
);

CREATE PROCEDURE etl.load_facts()
LANGUAGE plpgsql AS $$
DECLARE
    v_rows bigint;
BEGIN
    TRUNCATE core.fact_sales, core.fact_returns;

    -- Lineage passes through a temporary table: net_amount comes from src.exchange_rates.
    CREATE TEMPORARY TABLE order_rates AS
    SELECT DISTINCT ON (orders.order_id) orders.order_id, rate.eur_per_unit
    FROM stg.orders
    JOIN src.exchange_rates AS rate
      ON rate.currency = orders.currency AND rate.valid_from <= orders.order_date
    ORDER BY orders.order_id, rate.valid_from DESC;

    INSERT INTO core.fact_sales (order_line_id, order_id, order_date, customer_id, product_id,
                                 channel, quantity, net_amount, cost_amount)
    SELECT line.order_line_id,
           orders.order_id,
           orders.order_date,
           orders.customer_id,
           line.product_id,
           orders.channel,
           line.quantity,
           round(line.amount * order_rates.eur_per_unit, 2),
           line.quantity * product.unit_cost
    FROM stg.order_lines AS line
    JOIN stg.orders ON orders.order_id = line.order_id
    JOIN order_rates ON order_rates.order_id = orders.order_id
    JOIN core.dim_product AS product ON product.product_id = line.product_id;

    GET DIAGNOSTICS v_rows = ROW_COUNT;
    CALL etl.log_step('fact_sales', v_rows);
    DROP TABLE order_rates;

    INSERT INTO core.fact_returns (return_id, return_date, product_id, quantity, refund_amount,
                                   reason)
    SELECT returned.return_id,
           returned.return_date,
           sale.product_id,
           returned.quantity,
           round(sale.net_amount * returned.quantity / sale.quantity, 2),
           returned.reason
    FROM stg.returns AS returned
    JOIN core.fact_sales AS sale USING (order_line_id);

    GET DIAGNOSTICS v_rows = ROW_COUNT;
    CALL etl.log_step('fact_returns', v_rows);
END;
$$;
