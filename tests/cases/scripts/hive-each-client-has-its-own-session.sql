-- dialect: hive
-- edge: north.s.x -> north.t.a
-- edge: south.s.x -> south.t.a
-- edge: default.r.x -> default.u.a
-- edge: west.q.x -> west.v.a
-- edge: default.p.x -> default.w.a
-- file: load.sh
for region in north south; do
  hive --database $region -e "insert into t (a) select x from s"
done
hive -e "insert into u (a) select x from r"
hive -e "use west; insert into v (a) select x from q"
hive -e "insert into w (a) select x from p"
