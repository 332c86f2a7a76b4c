-- dialect: spark
-- schema: dw
-- edge: dw.s.b -> dw.t.b
-- edge: dw.s.a, dw.s.id -> dw.t.p
-- edge: dw.s.a, dw.s.b -> dw.u.v
-- edge: dw.s.a, dw.s.id -> dw.w.p
-- edge: dw.s.b -> dw.w.q

CREATE TABLE dw.s (id int, a int, b int);
CREATE TABLE dw.t AS SELECT x.p, y.b FROM dw.s LATERAL VIEW explode(array(named_struct('p', a, 'q',
  b), named_struct('p', id, 'q', b))) e AS x LATERAL VIEW explode(array(struct(a, b))) f AS y;
CREATE TABLE dw.u AS SELECT k, v FROM dw.s LATERAL VIEW explode(map('a', a, 'b', b)) e AS k, v;
CREATE TABLE dw.w AS SELECT p, q FROM dw.s LATERAL VIEW inline(array(struct(a, b), struct(id, b))) e
  AS p, q;
