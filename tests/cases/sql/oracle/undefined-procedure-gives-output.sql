-- dialect: oracle
-- schema: dw
-- problem: partial missing_pkg.calc is not defined

DECLARE v number;
BEGIN missing_pkg.calc(1, v);
INSERT INTO l (v) VALUES (v);
END;
/
