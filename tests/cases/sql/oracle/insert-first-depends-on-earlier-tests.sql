-- dialect: oracle
-- schema: dw
-- edge: dw.s.id -> dw.big.id
-- edge: dw.s.amt -> dw.big.v
-- edge: dw.s.id -> dw.rest.id
-- edge: dw.s.id -> dw.x.id
-- filter: dw.s.amt -> dw.big
-- filter: dw.s.amt, dw.s.kind -> dw.rest
-- filter: dw.s.amt, dw.s.kind -> dw.x

INSERT FIRST WHEN amt > 10 THEN INTO big (id, v) VALUES (i, amt) WHEN kind = 'x' THEN INTO x (id)
  VALUES (i) ELSE INTO rest (id) VALUES (i) SELECT id i, amt, kind FROM s;
