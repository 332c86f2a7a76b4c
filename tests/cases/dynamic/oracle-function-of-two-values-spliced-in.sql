-- dialect: oracle
-- schema: dw
-- edge: dw.c.x, dw.c.y -> dw.t.a

DECLARE n number;
m number;
q varchar2(99) := 'UPDATE t SET a = #N#';
BEGIN SELECT x, y INTO n, m FROM c;
EXECUTE IMMEDIATE REPLACE(q, '#N#', GREATEST(n, m));
END;
/
