CREATE PROCEDURE dw.load_rides @since date AS
BEGIN
    SELECT r.ride_id, s.city, r.started_at, r.minutes * s.price_per_minute AS fare
    INTO #priced
    FROM stg.rides r
    JOIN stg.stations s ON s.station_id = r.station_id
    WHERE r.started_at >= @since;

    INSERT INTO dw.rides (ride_id, city, ride_date, fare)
    SELECT ride_id, city, CAST(started_at AS date), fare FROM #priced;
END
GO
