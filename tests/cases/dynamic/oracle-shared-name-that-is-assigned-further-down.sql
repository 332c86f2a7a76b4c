-- dialect: oracle
-- edge: src.fixed.net -> dw.sales.net
-- problem: partial g_source in the dynamic SQL is not known

CREATE PACKAGE BODY etl.loads AS
    g_fixed VARCHAR2(30) := 'fixed';
    g_source VARCHAR2(30) := 'first';
    PROCEDURE run IS
    BEGIN
        EXECUTE IMMEDIATE 'INSERT INTO dw.sales (net) SELECT net FROM src.' || g_fixed;
        EXECUTE IMMEDIATE 'INSERT INTO dw.sales (net) VALUES (' || g_source || ')';
    END;
    PROCEDURE switch IS
    BEGIN
        g_source := 'second';
    END;
END;
/
