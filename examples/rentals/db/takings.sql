CREATE VIEW rpt.takings AS
SELECT city, ride_date, SUM(fare) AS takings
FROM dw.rides
GROUP BY city, ride_date;
GO
