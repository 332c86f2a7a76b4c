-- Staging: test accounts and cancelled orders are dropped, and names and units are made regular.

CREATE TABLE stg.customers (
    customer_id  integer PRIMARY KEY,
    full_name    text NOT NULL,
    email        text NOT NULL,
    country_code char(2) NOT NULL,
    signed_up_on date NOT NULL
);

CREATE TABLE stg.products (
    product_id integer PRIMARY KEY,
    sku        text NOT NULL,
    name       text NOT NULL,
    category   text NOT NULL,
    unit_cost  numeric(10, 2) NOT NULL,
    is_active  boolean NOT NULL
);

CREATE TABLE stg.orders (
    order_id    integer PRIMARY KEY,
    customer_id integer NOT NULL,
    order_date  date NOT NULL,
    channel     text NOT NULL,
    currency    char(3) NOT NULL
);

CREATE TABLE stg.order_lines (
    order_line_id integer PRIMARY KEY,
    order_id      integer NOT NULL,
    product_id    integer NOT NULL,
    quantity      integer NOT NULL,
    amount        numeric(12, 2) NOT NULL
);

CREATE VIEW stg.returns AS
SELECT id AS return_id,
       order_line_id,
       returned_on AS return_date,
       quantity,
       coalesce(lower(reason), 'not given') AS reason
FROM src.returns;

CREATE PROCEDURE etl.load_staging()
LANGUAGE plpgsql AS $$
DECLARE
    v_rows bigint;
BEGIN
    TRUNCATE stg.customers, stg.products, stg.orders, stg.order_lines;

    INSERT INTO stg.customers (customer_id, full_name, email, country_code, signed_up_on)
    SELECT id, first_name || ' ' || last_name, lower(trim(email)), country_code, created_at::date
    FROM src.customers
    WHERE NOT is_test;

    INSERT INTO stg.products (product_id, sku, name, category, unit_cost, is_active)
    SELECT product.id,
           upper(product.sku),
           product.name,
           coalesce(category.name, 'Other'),
           product.cost_eur,
           product.discontinued_on IS NULL
    FROM src.products AS product
    LEFT JOIN src.categories AS category ON category.id = product.category_id;

    INSERT INTO stg.orders (order_id, customer_id, order_date, channel, currency)
    SELECT id, customer_id, placed_at::date, coalesce(lower(channel), 'web'), currency
    FROM src.orders
    WHERE status <> 'cancelled'
      AND customer_id IN (SELECT customer_id FROM stg.customers);

    INSERT INTO stg.order_lines (order_line_id, order_id, product_id, quantity, amount)
    SELECT id,
           order_id,
           product_id,
           quantity,
           (quantity * unit_price_cents - coalesce(discount_cents, 0)) / 100.0
    FROM src.order_lines
    WHERE quantity > 0;

    GET DIAGNOSTICS v_rows = ROW_COUNT;
    CALL etl.log_step('staging', v_rows);
END;
$$;
