-- Neither word is reserved.
-- dialect: tsql
-- edge: dbo.ledger.id -> dbo.output.id
-- edge: dbo.ledger.period -> dbo.output.period
CREATE TABLE ledger (id int)
ALTER TABLE ledger ADD period int
CREATE TABLE output (id int, period int)
INSERT INTO output SELECT * FROM ledger
