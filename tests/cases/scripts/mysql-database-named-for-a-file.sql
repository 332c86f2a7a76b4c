-- dialect: mysql
-- edge: north.s.x -> north.t.a
-- edge: south.s.x -> south.t.a
-- edge: west.r.x -> west.u.a
-- edge: own.q.x -> own.v.a
-- file: load.sh
for region in north south; do
  mysql -u etl $region < each.sql
done
cat piped.sql | mysql --database=West
mysql north < chooses.sql
-- file: each.sql
INSERT INTO t (a) SELECT x FROM s;
-- file: piped.sql
INSERT INTO u (a) SELECT x FROM r;
-- file: chooses.sql
USE own;
INSERT INTO v (a) SELECT x FROM q;
