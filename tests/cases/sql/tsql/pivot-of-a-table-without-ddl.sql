-- dialect: tsql
-- edge: dbo.sales.region -> dbo.unsure.region
-- edge: dbo.sales.amount, dbo.sales.quarter -> dbo.unsure.q1
-- edge: dbo.sales.region -> dbo.sure.region
-- edge: dbo.sales.amount, dbo.sales.quarter -> dbo.sure.q1
-- filter: dbo.sales.region -> dbo.sure
-- problem: partial the columns by which PIVOT groups are not all known

SELECT region, q1 INTO unsure FROM sales PIVOT (sum(amount) FOR quarter IN (q1)) p;
SELECT region, q1 INTO sure
FROM (SELECT region, quarter, amount FROM sales) s PIVOT (sum(amount) FOR quarter IN (q1)) p;
