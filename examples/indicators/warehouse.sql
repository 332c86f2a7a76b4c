-- Made-up figures from four publishers, each with its own spellings, types and span of days.
CREATE SCHEMA ref;
CREATE SCHEMA lake;
CREATE SCHEMA mart;

CREATE TABLE ref.calendar (day date);
CREATE TABLE lake.hospitals (country text, day date, icu integer);
CREATE TABLE lake.city_tests (town text, tested_on timestamp, positive integer);
CREATE TABLE lake.early_reports (nation text, report_date text, confirmed integer);
CREATE TABLE lake.outcomes (country text, day integer, total_cases integer, recovered integer);

INSERT INTO ref.calendar SELECT date '2020-01-01' + n FROM generate_series(0, 1095) AS n;

INSERT INTO lake.hospitals
SELECT country, date '2020-09-10' + n, n % 7 + length(country)
FROM unnest(ARRAY['Estonia', 'Italy', 'Spain', 'Türkiye']) AS country, generate_series(0, 364) AS n;

INSERT INTO lake.city_tests
SELECT town, date '2020-01-01' + n, n % 50 + 10 * length(town)
FROM unnest(ARRAY['tallinn', 'Tartu ', 'ROME', 'Milan', 'Madrid', 'MÁLAGA', 'Ankara']) AS town,
     generate_series(0, 537) AS n;

INSERT INTO lake.early_reports
SELECT nation, to_char(date '2020-01-01' + n, 'YYYY/MM/DD'), 100 + n % 90
FROM unnest(ARRAY['ESTONIA', ' ITALY', 'SPAIN', 'TÜRKIYE']) AS nation, generate_series(0, 365) AS n;

INSERT INTO lake.outcomes
SELECT country, to_char(date '2020-01-01' + n, 'YYYYMMDD')::integer, 400 + n % 30, 150 + n % 20
FROM unnest(ARRAY['Estonia', 'Italy']) AS country, generate_series(0, 365) AS n;

CREATE VIEW mart.cases_by_country AS
SELECT country, sum(total_cases) AS all_time FROM lake.outcomes GROUP BY country;

CREATE VIEW mart.bad_days AS
SELECT country, sum(total_cases) AS cases FROM lake.outcomes WHERE recovered < 155 GROUP BY country;
