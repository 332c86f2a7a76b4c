-- dialect: oracle
-- schema: dw
-- edge: dw.s.txt -> dw.t.doc

DECLARE l CLOB;
b varchar2(99);
BEGIN DBMS_LOB.CREATETEMPORARY(l, TRUE);
FOR r IN (SELECT txt FROM s) LOOP DBMS_LOB.WRITEAPPEND(l, length(r.txt), r.txt);
END LOOP;
INSERT INTO t (doc) VALUES (l);
END;
/
