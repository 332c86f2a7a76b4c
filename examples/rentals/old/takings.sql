CREATE VIEW rpt.takings AS
SELECT city, ride_date, COUNT(*) * 2.50 AS takings
FROM dw.rides
GROUP BY city, ride_date;
GO
