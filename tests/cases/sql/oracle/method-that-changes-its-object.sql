-- dialect: oracle
-- schema: dw
-- problem: partial j.put

DECLARE j JSON_OBJECT_T := JSON_OBJECT_T();
c clob;
BEGIN FOR r IN (SELECT a FROM s) LOOP j.put('a', r.a);
c := j.to_clob();
INSERT INTO t (doc) VALUES (c);
END LOOP;
END;
/
