-- A bicycle hire's warehouse, as untidy as real ones are. docs/start.md walks through its first load.
CREATE TABLE stg.rides (ride_id int, station_id int, started_at datetime2, minutes int);
CREATE TABLE stg.stations (station_id int, city nvarchar(50), price_per_minute money);
CREATE TABLE dw.rides (ride_id int, city nvarchar(50), ride_date date, fare money);
GO
