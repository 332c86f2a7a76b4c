-- dialect: oracle
-- schema: dw
-- edge: dw.s.id -> dw.t.id
-- edge: dw.s.lines -> dw.t.q
-- filter: dw.s.lines -> dw.t

CREATE TABLE s (id number, lines line_tab);
INSERT INTO t (id, q) SELECT s.id, l.qty FROM s, TABLE(s.lines) l;
