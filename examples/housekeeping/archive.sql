-- An addition to the shop's warehouse that is still loaded every night, and that nobody reads.

CREATE SCHEMA archive;

CREATE TABLE archive.sales_snapshot (sales_date date NOT NULL, revenue numeric(14, 2) NOT NULL);
CREATE TABLE archive.sales_by_year (year integer NOT NULL, revenue numeric(14, 2) NOT NULL);

CREATE PROCEDURE etl.load_archive()
LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE archive.sales_snapshot, archive.sales_by_year;

    INSERT INTO archive.sales_snapshot (sales_date, revenue)
    SELECT sales_date, revenue FROM mart.daily_sales;

    INSERT INTO archive.sales_by_year (year, revenue)
    SELECT extract(year FROM sales_date), sum(revenue) FROM archive.sales_snapshot GROUP BY 1;
END;
$$;
