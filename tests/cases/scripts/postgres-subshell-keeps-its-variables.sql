-- dialect: postgres
-- edge: src.s.x -> dw.inside.a
-- edge: src.s.x -> dw.outside.a
-- edge: src.r.x -> dw.outside.b
-- edge: src.q.x -> dw.braced.a
-- edge: src.p.x -> dw.filed.a
-- file: load.sh
t=outside
( t=inside; psql -c "insert into dw.$t (a) select x from src.s"; exit 0 )
psql -c "insert into dw.$t (a) select x from src.s"
pick() { t=substituted; echo r; }
from=$(pick)
{ t=piped; echo done; } | cat
psql -c "insert into dw.$t (b) select x from src.$from"
{ t=braced; } > notes.txt
psql -c "insert into dw.$t (a) select x from src.q"
( echo "insert into dw.filed (a) select x from src.p" > step.txt )
psql -f step.txt
