-- Strings on successive lines are one string.
-- dialect: postgres
-- edge: s.sales_2024.net -> d.totals.net
-- filter: s.sales_2024.paid -> d.totals
DO $$
BEGIN
    EXECUTE 'INSERT INTO d.totals (net) '
        'SELECT net FROM s.sales'  -- of the year:
        '_2024 '
        'WHERE paid = ''yes''';
END $$;
