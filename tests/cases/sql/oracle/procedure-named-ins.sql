-- dialect: oracle
-- schema: dw
-- edge: dw.s.b -> dw.u.y

CREATE PACKAGE BODY pk IS PROCEDURE p IS r t%ROWTYPE;
BEGIN SELECT a, b INTO r.x, r.y FROM s;
ins(r);
END;
PROCEDURE ins (p_r t%ROWTYPE) IS BEGIN INSERT INTO u (y) VALUES (p_r.y);
END;
END;
/
