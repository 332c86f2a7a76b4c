-- dialect: oracle
-- schema: dw
-- edge: dw.s.q -> dw.u.b
-- edge: dw.s.p -> dw.v.a
-- edge: dw.s.q -> dw.v.b
-- edge: dw.s.p -> dw.w.a
-- edge: dw.s.q -> dw.w.b

CREATE PACKAGE pk IS TYPE r IS RECORD (a number, b number);
TYPE l IS TABLE OF r;
FUNCTION f RETURN l PIPELINED;
CURSOR c IS SELECT p, q FROM s;
END;
/
CREATE PACKAGE BODY pk IS FUNCTION f RETURN l PIPELINED IS x l;
BEGIN OPEN c;
FETCH c BULK COLLECT INTO x;
FOR i IN 1..x.COUNT LOOP PIPE ROW (x(i));
END LOOP;
END;
END;
/
CREATE VIEW v AS SELECT * FROM TABLE(pk.f);
CREATE VIEW w AS SELECT * FROM TABLE(pk.f());
CREATE VIEW u AS SELECT b FROM TABLE(pk.f);
