-- Run by: sqlcmd -v feed=app_rides -i import_rides.sql
INSERT INTO stg.rides (ride_id, station_id, started_at, minutes)
SELECT id, station, started_at, seconds / 60 FROM raw.$(feed);
GO
