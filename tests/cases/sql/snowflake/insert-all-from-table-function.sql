-- dialect: snowflake
-- edge: raw.pay.amount -> core.credit.amount
-- edge: raw.pay.amount -> core.debit.amount
-- edge: raw.pay.fee -> core.debit.fee
-- filter: raw.pay.amount, raw.pay.day -> core.credit
-- filter: raw.pay.amount, raw.pay.day -> core.debit

CREATE FUNCTION raw.pays(d DATE) RETURNS TABLE (a NUMBER, f NUMBER) AS $$ SELECT amount, fee FROM raw.pay WHERE day = d $$;
INSERT OVERWRITE ALL
  WHEN a > 0 THEN INTO core.credit (amount) VALUES (a)
  ELSE INTO core.debit (amount, fee)
SELECT a, f FROM TABLE(raw.pays(CURRENT_DATE()));
