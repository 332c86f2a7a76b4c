-- dialect: databricks
-- edge: ref.vat.pct, stg.item.net -> dw.priced.gross

DECLARE VARIABLE tax DOUBLE;
DECLARE VARIABLE source STRING DEFAULT 'stg.item';
SET VAR tax = (SELECT max(pct) FROM ref.vat);
INSERT INTO dw.priced (gross) SELECT net * (1 + tax) FROM IDENTIFIER(source);
