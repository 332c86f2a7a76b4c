-- dialect: snowflake
-- schema: s
-- edge: s.stage.amount -> s.sales.amount
-- filter: s.checks.has_failed -> s.sales
-- filter: s.checks.has_failed -> s.sales_new

CREATE PROCEDURE publish() RETURNS INT LANGUAGE SQL AS $$
BEGIN
  CREATE OR REPLACE TABLE sales_new AS SELECT amount FROM stage;
  IF (NOT EXISTS (SELECT 1 FROM checks WHERE has_failed)) THEN
    ALTER TABLE sales SWAP WITH sales_new;
  END IF;
END $$;
