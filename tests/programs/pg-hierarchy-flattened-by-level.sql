-- An account tree is flattened level by level, and balances roll up along it.
-- dialect: postgres
-- rows account: (1, None, 'All', 1), (2, 1, 'Sales', 1), (3, 2, 'Refunds', -1)
-- rows balance: (2, 100), (3, 30)
CREATE TABLE account (id int, parent_id int, name text, sign int);
CREATE TABLE balance (account_id int, amount int);
CREATE UNLOGGED TABLE bridge (ancestor int, descendant int, depth int, path text);
CREATE PROCEDURE flatten() LANGUAGE plpgsql AS $$
DECLARE level int := 0; added bigint := 1;
BEGIN
  TRUNCATE bridge;
  INSERT INTO bridge SELECT id, id, 0, name FROM account;
  WHILE added > 0 AND level < 5 LOOP
    WITH ins AS (INSERT INTO bridge SELECT b.ancestor, a.id, level + 1, concat_ws('/', b.path, a.name)
      FROM bridge b JOIN account a ON a.parent_id = b.descendant WHERE b.depth = level RETURNING 1)
    SELECT count(*) FROM ins INTO added;
    level := level + 1;
  END LOOP;
END $$;
-- run
CALL flatten();
SELECT b.ancestor, sum(amount * sign) AS amount INTO rollup_balance FROM bridge b JOIN (balance l JOIN account a ON a.id = l.account_id) ON a.id = b.descendant GROUP BY b.ancestor;
