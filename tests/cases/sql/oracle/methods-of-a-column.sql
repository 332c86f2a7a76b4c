-- dialect: oracle
-- schema: dw
-- edge: dw.s.x -> dw.t.a
-- edge: dw.s.shape -> dw.t.b
-- edge: dw.s.id -> dw.t.c

CREATE TABLE s (id number, x xmltype, shape sdo_geometry);
INSERT INTO t (a, b, c) SELECT s.x.getClobVal(), s.shape.sdo_point.x,
  XMLTYPE(id).extract('/a').getStringVal() FROM s s;
