-- dialect: oracle
-- schema: dw
-- edge: dw.c.d -> dw.t.d

CREATE PACKAGE pk IS g_d date;
END;
/
BEGIN SELECT d INTO pk.g_d FROM c;
END;
/
BEGIN EXECUTE IMMEDIATE 'UPDATE t SET d = ''' || pk.g_d || '''';
END;
/
