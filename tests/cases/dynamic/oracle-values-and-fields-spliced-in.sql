-- dialect: oracle
-- schema: dw
-- edge: dw.s.a -> dw.t.a
-- edge: dw.u.code -> dw.t.c
-- edge: dw.c.ts -> dw.t.d

DECLARE d date;
x varchar2(9);
BEGIN SELECT MAX(ts) INTO d FROM c;
x := TO_CHAR(d, 'yyyymmdd');
FOR r IN (SELECT code FROM u) LOOP EXECUTE IMMEDIATE 'INSERT INTO t (a, d, c) SELECT a, TO_DATE('''
  || x || ''',''yyyymmdd''), ''' || r.code || ''' FROM s';
END LOOP;
END;
/
