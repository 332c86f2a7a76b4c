-- dialect: oracle
-- schema: dw
-- edge: dw.s.y -> dw.t.y
-- edge: dw.s.x -> dw.u.x
-- filter: dw.s.k, dw.v.z -> dw.t
-- filter: dw.s.k, dw.v.z -> dw.u

CREATE PACKAGE pk IS CURSOR c (p number) IS SELECT x, y FROM s WHERE k = p;
END;
/
CREATE PACKAGE BODY pk IS PROCEDURE p IS r c%ROWTYPE;
n number;
BEGIN SELECT z INTO n FROM v;
OPEN c(n);
FETCH c INTO r;
INSERT INTO t (y) VALUES (r.y);
FOR q IN c(1) LOOP INSERT INTO u (x) VALUES (q.x);
END LOOP;
END;
END;
/
