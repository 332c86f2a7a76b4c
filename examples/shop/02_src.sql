-- The shop's tables. Money is in cents of the order's currency, unless its name says euros.

CREATE TABLE src.countries (
    code   char(2) PRIMARY KEY,
    name   text NOT NULL,
    region text NOT NULL
);

CREATE TABLE src.customers (
    id           integer PRIMARY KEY,
    first_name   text NOT NULL,
    last_name    text NOT NULL,
    email        text NOT NULL,
    country_code char(2) NOT NULL REFERENCES src.countries,
    created_at   timestamp NOT NULL,
    is_test      boolean NOT NULL DEFAULT false
);

CREATE TABLE src.categories (
    id   integer PRIMARY KEY,
    name text NOT NULL
);

CREATE TABLE src.products (
    id              integer PRIMARY KEY,
    sku             text NOT NULL UNIQUE,
    name            text NOT NULL,
    category_id     integer REFERENCES src.categories,
    cost_eur        numeric(10, 2) NOT NULL,
    discontinued_on date
);

CREATE TABLE src.orders (
    id          integer PRIMARY KEY,
    customer_id integer NOT NULL REFERENCES src.customers,
    placed_at   timestamp NOT NULL,
    status      text NOT NULL,
    channel     text,
    currency    char(3) NOT NULL
);

CREATE TABLE src.order_lines (
    id               integer PRIMARY KEY,
    order_id         integer NOT NULL REFERENCES src.orders,
    product_id       integer NOT NULL REFERENCES src.products,
    quantity         integer NOT NULL,
    unit_price_cents integer NOT NULL,
    discount_cents   integer
);

CREATE TABLE src.returns (
    id            integer PRIMARY KEY,
    order_line_id integer NOT NULL REFERENCES src.order_lines,
    returned_on   date NOT NULL,
    quantity      integer NOT NULL,
    reason        text
);

CREATE TABLE src.exchange_rates (
    currency     char(3) NOT NULL,
    valid_from   date NOT NULL,
    eur_per_unit numeric(10, 6) NOT NULL,
    PRIMARY KEY (currency, valid_from)
);
