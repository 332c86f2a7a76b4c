-- A report's query is put together from the filters that a subscription has.
-- dialect: postgres
-- listed: sale.amount -> mailed: a list of conditions that grows in an array is not worked out
-- listed: sale.region -> mailed: the same
-- listed: sale.region -> mailed.figure: the same
-- rows sale: (1, 'n', 'web', 10, 1), (2, 's', 'web', 20, 2), (3, 'n', 'shop', 30, 3)
-- rows subscription: (1, 'n', None, True), (2, None, 15, False)
CREATE TABLE sale (id int, region text, channel text, amount int, cost int);
CREATE TABLE subscription (id int, region text, at_least int, as_margin boolean);
CREATE TABLE mailed (subscription_id int, channel text, figure bigint);
CREATE FUNCTION report(p_region text, p_min int, p_margin boolean) RETURNS TABLE (channel text, figure bigint) LANGUAGE plpgsql AS $$
DECLARE tests text[] := ARRAY['true']; q text;
BEGIN
  IF p_region IS NOT NULL THEN tests := array_append(tests, 'region = $1'); END IF;
  IF p_min IS NOT NULL THEN tests := array_append(tests, 'amount >= $2'); END IF;
  q := 'SELECT channel, sum(' || CASE WHEN p_margin THEN 'amount - cost' ELSE 'amount' END || ') FROM sale WHERE '
    || array_to_string(tests, ' AND ') || ' GROUP BY 1';
  RETURN QUERY EXECUTE q USING p_region, p_min;
END $$;
-- run
INSERT INTO mailed SELECT s.id, r.* FROM subscription s, report(s.region, s.at_least, s.as_margin) r;
