-- dialect: mysql
-- edge: warehouse.s.a -> warehouse.t.a

USE warehouse;
INSERT INTO t (a) SELECT a FROM s;
