-- dialect: oracle
-- schema: dw
-- edge: dw.s.q -> dw.t.b

CREATE TYPE o AS OBJECT (a number, b number);
/
CREATE TYPE l AS TABLE OF o;
/
CREATE FUNCTION f RETURN l IS r l;
BEGIN SELECT o(p, q) BULK COLLECT INTO r FROM s;
RETURN r;
END;
/
INSERT INTO t (b) SELECT b FROM TABLE(f);
