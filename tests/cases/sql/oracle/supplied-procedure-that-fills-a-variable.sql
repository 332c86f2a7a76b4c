-- dialect: oracle
-- problem: partial what dbms_utility.comma_to_table does

CREATE TABLE s (csv varchar2(99)); CREATE TABLE t (v varchar2(99));
CREATE PROCEDURE p IS l varchar2(99); n binary_integer; a dbms_utility.uncl_array;
BEGIN
 SELECT max(csv) INTO l FROM s;
 dbms_utility.comma_to_table(l, n, a);
 INSERT INTO t VALUES (a(1));
END;
/
