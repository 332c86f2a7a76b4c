-- dialect: oracle
-- edge: public.s.a, public.wm.n -> public.t.x

CREATE TABLE s (a number); CREATE TABLE t (x number); CREATE TABLE wm (n number);
VARIABLE n NUMBER
BEGIN SELECT max(n) INTO :n FROM wm; END;
/
INSERT INTO t SELECT a * :n FROM s;
