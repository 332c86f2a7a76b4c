-- dialect: tsql
-- edge: dbo.s.txt -> dbo.t.body
-- edge: dbo.s.pos -> dbo.t.body
-- edge: dbo.s.txt -> dbo.t.x
-- filter: dbo.s.id, dbo.t.id -> dbo.t

CREATE TABLE s (id int, txt varchar(9), pos int); CREATE TABLE t (id int, body varchar(max), x xml)
GO
UPDATE t SET body.WRITE(s.txt, s.pos, 0) FROM t JOIN s ON s.id = t.id
UPDATE t SET x.modify('replace value of (/a/text())[1] with sql:column("s.txt")') FROM t JOIN s ON s.id = t.id
