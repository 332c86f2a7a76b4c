-- Two months of trade. Order 1004 was cancelled, and order 1006 is a test account's.

INSERT INTO src.countries (code, name, region) VALUES
    ('DE', 'Germany', 'Europe'),
    ('EE', 'Estonia', 'Europe'),
    ('GB', 'United Kingdom', 'Europe'),
    ('US', 'United States', 'Americas');

INSERT INTO src.customers (id, first_name, last_name, email, country_code, created_at, is_test)
VALUES
    (1, 'Liis', 'Tamm', 'Liis.Tamm@example.com', 'EE', '2023-11-02 09:15', false),
    (2, 'Jonas', 'Weber', ' jonas@example.org', 'DE', '2023-12-19 20:41', false),
    (3, 'Priya', 'Shah', 'priya@example.com', 'GB', '2024-01-07 12:03', false),
    (4, 'Marcus', 'Reed', 'mreed@example.net', 'US', '2024-02-01 17:30', false),
    (5, 'Checkout', 'Test', 'qa@example.com', 'EE', '2023-10-01 08:00', true);

INSERT INTO src.categories (id, name) VALUES (1, 'Coffee'), (2, 'Equipment');

INSERT INTO src.products (id, sku, name, category_id, cost_eur, discontinued_on) VALUES
    (1, 'cof-esp', 'Espresso blend, 1 kg', 1, 11.00, NULL),
    (2, 'cof-eth', 'Ethiopian filter roast, 250 g', 1, 4.50, NULL),
    (3, 'eq-grind', 'Hand grinder', 2, 38.00, NULL),
    (4, 'eq-kettle', 'Gooseneck kettle', 2, 27.00, '2024-02-15'),
    (5, 'mug', 'Enamel mug', NULL, 3.00, NULL);

INSERT INTO src.exchange_rates (currency, valid_from, eur_per_unit) VALUES
    ('EUR', '2024-01-01', 1),
    ('GBP', '2024-01-01', 1.15),
    ('GBP', '2024-02-01', 1.17),
    ('USD', '2024-01-01', 0.92);

INSERT INTO src.orders (id, customer_id, placed_at, status, channel, currency) VALUES
    (1001, 1, '2024-01-08 10:12', 'shipped', 'Web', 'EUR'),
    (1002, 2, '2024-01-08 18:45', 'shipped', NULL, 'EUR'),
    (1003, 3, '2024-01-21 09:30', 'shipped', 'App', 'GBP'),
    (1004, 2, '2024-01-25 14:02', 'cancelled', 'Web', 'EUR'),
    (1005, 4, '2024-02-03 22:10', 'shipped', 'Web', 'USD'),
    (1006, 5, '2024-02-05 08:00', 'paid', 'Web', 'EUR'),
    (1007, 1, '2024-02-12 11:20', 'shipped', 'App', 'EUR'),
    (1008, 3, '2024-02-12 16:55', 'paid', 'App', 'GBP');

INSERT INTO src.order_lines (id, order_id, product_id, quantity, unit_price_cents, discount_cents)
VALUES
    (1, 1001, 1, 2, 2400, NULL),
    (2, 1001, 3, 1, 7900, 700),
    (3, 1002, 2, 3, 1100, NULL),
    (4, 1003, 4, 1, 5000, NULL),
    (5, 1003, 2, 2, 1000, NULL),
    (6, 1004, 3, 1, 7900, NULL),
    (7, 1005, 3, 1, 8500, NULL),
    (8, 1005, 5, 4, 1000, NULL),
    (9, 1006, 1, 1, 2400, NULL),
    (10, 1007, 1, 4, 2400, 600),
    (11, 1008, 1, 2, 2000, NULL);

INSERT INTO src.returns (id, order_line_id, returned_on, quantity, reason) VALUES
    (1, 4, '2024-01-29', 1, 'Damaged'),
    (2, 8, '2024-02-14', 1, NULL);
