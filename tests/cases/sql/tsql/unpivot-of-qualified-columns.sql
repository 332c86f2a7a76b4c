-- dialect: tsql
-- edge: dbo.sales.q1, dbo.sales.q2 -> dbo.long.amount
-- filter: dbo.sales.q1, dbo.sales.q2 -> dbo.long
SELECT u.amount INTO long
FROM (SELECT q1, q2 FROM sales) AS s UNPIVOT (amount FOR quarter IN (s.q1, s.q2)) AS u
