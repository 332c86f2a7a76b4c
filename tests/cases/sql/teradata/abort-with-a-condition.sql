-- dialect: teradata
-- edge: db.s.a -> db.t.x
-- filter: db.s.d, db.chk.bad -> db.t

CREATE TABLE db.s (a int, d date); CREATE TABLE db.t (x int); CREATE TABLE db.chk (bad int);
REPLACE MACRO db.m (dt DATE) AS (
 ABORT 'bad rows' FROM db.chk WHERE bad = 1;
 INS db.t SEL a FROM db.s WHERE d = :dt; );
EXEC db.m (DATE);
