-- dialect: tsql
-- schema: dw
-- edge: dw.s.a -> dw.u.a

SELECT a INTO dw.u_new FROM dw.s;
EXEC sp_rename @newname = 'u', @objname = '[dw].[u_new]'
