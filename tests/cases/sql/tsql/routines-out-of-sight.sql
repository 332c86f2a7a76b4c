-- dialect: tsql
-- schema: dw
-- problem: partial dw.missing is not defined
-- problem: partial xp_cmdshell

INSERT dw.t (a, b) EXEC dw.missing 1
EXEC xp_cmdshell 'bcp dw.t in t.csv -T -c'
