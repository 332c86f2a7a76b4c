-- dialect: hive
-- edge: ods.visits.page -> dw.visits.url
-- edge: ods.visits.seconds -> dw.visits.duration

CREATE TABLE ods.visits (dt string, page string, hour string, seconds int);
CREATE TABLE dw.visits (url string, duration int);
INSERT OVERWRITE TABLE dw.visits SELECT `(dt|hour)?+.+` FROM ods.visits;
