-- dialect: oracle
-- schema: dw
-- edge: dw.s.a -> dw.t.a

DECLARE l_sql clob;
BEGIN DBMS_LOB.CREATETEMPORARY(l_sql, TRUE);
DBMS_LOB.APPEND(l_sql, 'INSERT INTO t (a) ');
DBMS_LOB.APPEND(l_sql, 'SELECT a FROM s');
EXECUTE IMMEDIATE l_sql;
END;
/
