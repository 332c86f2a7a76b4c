-- A small shop's warehouse. Data flows src -> stg -> core -> mart.
-- To run it, give these files to psql in name order, in an empty database.

CREATE SCHEMA src;   -- nightly copies of the shop's own tables
CREATE SCHEMA stg;   -- the same rows, cleaned
CREATE SCHEMA core;  -- dimensions and facts, in euros
CREATE SCHEMA mart;  -- what the dashboards read
CREATE SCHEMA etl;   -- the procedures that load it all, and their log

CREATE TABLE etl.run_log (
    logged_at timestamptz NOT NULL,
    step      text NOT NULL,
    row_count bigint NOT NULL
);

CREATE PROCEDURE etl.log_step(p_step text, p_row_count bigint)
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO etl.run_log (logged_at, step, row_count)
    VALUES (clock_timestamp(), p_step, p_row_count);
END;
$$;
