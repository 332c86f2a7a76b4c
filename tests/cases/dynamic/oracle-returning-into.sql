-- dialect: oracle
-- schema: dw
-- edge: dw.t.b -> dw.l.v
-- edge: dw.c.w -> dw.t.a
-- filter: dw.c.k, dw.t.id, dw.t.z -> dw.l
-- filter: dw.c.k, dw.t.id, dw.t.z -> dw.t

DECLARE v number;
w number;
k number;
BEGIN SELECT k, w INTO k, w FROM c;
EXECUTE IMMEDIATE q'[UPDATE t SET a = :x WHERE id = :y AND z = 'a' RETURNING b INTO :z]' USING w, k
  RETURNING INTO v;
INSERT INTO l (v) VALUES (v);
END;
/
