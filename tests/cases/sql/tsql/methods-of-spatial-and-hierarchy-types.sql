-- dialect: tsql
-- schema: dw
-- edge: dw.c.geo, dw.t.geo -> dw.u.d
-- edge: dw.t.geo -> dw.u.lat
-- edge: dw.t.node -> dw.u.lvl
-- edge: dw.c.la, dw.c.lo -> dw.u.p

CREATE TABLE dw.t (id int, geo geography, node hierarchyid);
GO
INSERT dw.u (lat, d, lvl, p) SELECT geo.Lat, t.geo.STDistance(c.geo), node.GetLevel(),
  geography::Point(c.la, c.lo, 4326) FROM dw.t t CROSS JOIN dw.c c
