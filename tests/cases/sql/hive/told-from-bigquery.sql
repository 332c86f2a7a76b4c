-- No dialect is given. Backticks around a whole name are not BigQuery's alone.
-- edge: ods.orders.id -> dm.recent.7_days
use ods;
create table `ods.orders` (note string, id bigint);
create table `dm.recent` as select count(id) 7_days from orders;
