-- dialect: hive
-- edge: north.s.x -> north.t.a
-- edge: south.s.x -> south.t.a
-- file: load.sh
hive --database north -f copy.hql
beeline -u jdbc:hive2://h:10000/south -f copy.hql
-- file: copy.hql
INSERT INTO t (a) SELECT x FROM s;
