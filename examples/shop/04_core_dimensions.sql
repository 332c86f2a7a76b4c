-- Dimensions keep their rows from one load to the next.

CREATE TABLE core.dim_customer (
    customer_id  integer PRIMARY KEY,
    full_name    text NOT NULL,
    email        text NOT NULL,
    country      text NOT NULL,
    region       text NOT NULL,
    signed_up_on date NOT NULL
);

CREATE TABLE core.dim_product (
    product_id integer PRIMARY KEY,
    sku        text NOT NULL,
    name       text NOT NULL,
    category   text NOT NULL,
    unit_cost  numeric(10, 2) NOT NULL,
    is_active  boolean NOT NULL
);

CREATE PROCEDURE etl.load_dim_customer()
LANGUAGE plpgsql AS $$
DECLARE
    v_rows bigint;
BEGIN
    INSERT INTO core.dim_customer (customer_id, full_name, email, country, region, signed_up_on)
    SELECT customer.customer_id,
           customer.full_name,
           customer.email,
           country.name,
           country.region,
           customer.signed_up_on
    FROM stg.customers AS customer
    JOIN src.countries AS country ON country.code = customer.country_code
    ON CONFLICT (customer_id) DO UPDATE
    SET full_name = excluded.full_name,
        email = excluded.email,
        country = excluded.country,
        region = excluded.region;

    GET DIAGNOSTICS v_rows = ROW_COUNT;
    CALL etl.log_step('dim_customer', v_rows);
END;
$$;

CREATE PROCEDURE etl.load_dim_product()
LANGUAGE plpgsql AS $$
DECLARE
    v_rows bigint;
BEGIN
    MERGE INTO core.dim_product AS known
    USING stg.products AS fresh ON fresh.product_id = known.product_id
    WHEN MATCHED THEN
        UPDATE SET name = fresh.name,
                   category = fresh.category,
                   unit_cost = fresh.unit_cost,
                   is_active = fresh.is_active
    WHEN NOT MATCHED THEN
        INSERT (product_id, sku, name, category, unit_cost, is_active)
        VALUES (fresh.product_id, fresh.sku, fresh.name, fresh.category, fresh.unit_cost,
                fresh.is_active);

    GET DIAGNOSTICS v_rows = ROW_COUNT;
    CALL etl.log_step('dim_product', v_rows);
END;
$$;
