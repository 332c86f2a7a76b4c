-- dialect: tsql
-- database: home
-- edge: north.dbo.s.x -> north.dbo.t.a
-- edge: home.dbo.r.x -> home.dbo.t.a
-- edge: south.dbo.q.x -> south.dbo.u.a
-- edge: home.dbo.p.x -> home.dbo.v.a
-- file: load.sh
sqlcmd -d north -v source=s -i copy.sql
sqlcmd -v source=r -i copy.sql
sqlcmd -d south -Q "INSERT INTO u (a) SELECT x FROM q"
sqlcmd -Q "INSERT INTO v (a) SELECT x FROM p"
-- file: copy.sql
INSERT INTO t (a) SELECT x FROM $(source);
