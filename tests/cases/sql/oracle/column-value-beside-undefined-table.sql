-- dialect: oracle
-- schema: dw
-- edge: dw.s.id -> dw.u.id
-- edge: dw.s.x, dw.s.y -> dw.u.p
-- filter: dw.s.x, dw.s.y -> dw.u

INSERT INTO u (id, p) SELECT id, column_value FROM s, TABLE(sys.odcivarchar2list(s.x, s.y));
