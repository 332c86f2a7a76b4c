-- What the dashboards select from.

CREATE VIEW mart.monthly_revenue AS
WITH movements AS (
    SELECT sales_date AS day, revenue AS amount FROM mart.daily_sales
    UNION ALL
    SELECT return_date, -refund_amount FROM core.fact_returns
),
months AS (
    SELECT date_trunc('month', day)::date AS month, sum(amount) AS net_revenue
    FROM movements
    GROUP BY 1
)
SELECT month,
       net_revenue,
       net_revenue - lag(net_revenue) OVER (ORDER BY month) AS growth
FROM months;

CREATE MATERIALIZED VIEW mart.product_performance AS
WITH sold AS (
    SELECT product_id, sum(quantity) AS units, sum(net_amount) AS revenue
    FROM core.fact_sales
    GROUP BY product_id
),
returned AS (
    SELECT product_id, sum(quantity) AS units
    FROM core.fact_returns
    GROUP BY product_id
)
SELECT product.sku,
       product.name,
       product.category,
       sold.revenue,
       round(coalesce(returned.units, 0)::numeric / sold.units, 2) AS return_rate,
       rank() OVER (PARTITION BY product.category ORDER BY sold.revenue DESC) AS category_rank
FROM core.dim_product AS product
JOIN sold ON sold.product_id = product.product_id
LEFT JOIN returned ON returned.product_id = product.product_id;

CREATE VIEW mart.regional_sales AS
SELECT region,
       count(*) AS customers,
       sum(lifetime_value) AS revenue,
       sum(lifetime_value) FILTER (WHERE segment = 'key') AS key_customer_revenue
FROM mart.customer_value
GROUP BY region;

CREATE VIEW mart.newsletter_audience AS
SELECT customer.email, customer.full_name, worth.segment
FROM mart.customer_value AS worth
JOIN core.dim_customer AS customer USING (customer_id)
WHERE worth.segment IN ('key', 'regular');
