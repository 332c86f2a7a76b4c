-- USER and DEFAULT stand for values, but in brackets they are columns, also of a table with no DDL.
-- dialect: tsql
-- edge: dbo.logins.user -> dbo.seen.who
-- edge: dbo.logins.default -> dbo.seen.is_default
-- constant: dbo.seen.loader
INSERT INTO seen (who, is_default, loader)
SELECT upper([user]), [default], USER FROM logins
