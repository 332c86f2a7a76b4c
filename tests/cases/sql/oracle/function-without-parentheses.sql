-- dialect: oracle
-- schema: dw
-- edge: dw.fx.x, dw.s.a -> dw.t.a
-- edge: dw.cal.dd -> dw.t.d
-- edge: dw.fx.x -> dw.u.v

CREATE PACKAGE BODY pk IS FUNCTION rate RETURN number IS r number;
BEGIN SELECT x INTO r FROM fx;
RETURN r;
END;
PROCEDURE p IS v number;
BEGIN v := rate;
INSERT INTO u (v) VALUES (v);
END;
END;
/
CREATE FUNCTION today RETURN date IS d date;
BEGIN SELECT dd INTO d FROM cal;
RETURN d;
END;
/
CREATE TABLE s (a number);
INSERT INTO t (a, d) SELECT a * pk.rate, today FROM s;
