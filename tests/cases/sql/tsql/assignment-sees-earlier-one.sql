-- dialect: tsql
-- schema: dw
-- edge: dw.s.x, dw.s.y -> dw.t.b

DECLARE @a int, @b int;
SELECT @a = x, @b = @a + y FROM dw.s;
INSERT dw.t (b) VALUES (@b)
