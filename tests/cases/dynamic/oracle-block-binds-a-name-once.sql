-- dialect: oracle
-- schema: dw
-- edge: dw.s.a -> dw.t.a
-- edge: dw.s.a -> dw.t.b

DECLARE v number;
BEGIN SELECT a INTO v FROM s;
EXECUTE IMMEDIATE 'BEGIN INSERT INTO t (a, b) VALUES (:x, :x + :y); END;' USING v, 1;
END;
/
