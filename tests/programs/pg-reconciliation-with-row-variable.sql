-- Two ledgers are compared, and a row variable gathers the day's result.
-- dialect: postgres
-- rows bank: ('r1', 10), ('r2', 20), ('r3', 5)
-- rows books: ('r1', 10), ('r2', 25), ('r4', 7)
-- rows tolerance: (3,),
CREATE TABLE bank (ref text, amount int);
CREATE TABLE books (ref text, amount int);
CREATE TABLE tolerance (amount int);
CREATE TABLE break (ref text, gap int);
CREATE TABLE result (day int, bank_total int, books_total int, breaks int, verdict text);
CREATE PROCEDURE reconcile(p_day int) LANGUAGE plpgsql AS $$
DECLARE res result; allowed CONSTANT int := (SELECT amount FROM tolerance);
BEGIN
  res.day := p_day;
  INSERT INTO break SELECT ref, coalesce(a.amount, 0) - coalesce(b.amount, 0) FROM bank a FULL JOIN books b USING (ref)
  WHERE (a.*) IS DISTINCT FROM (b.*);
  SELECT sum(amount) FROM bank INTO res.bank_total;
  res.books_total := sum(amount) FROM books;
  res.breaks := count(*) FROM break WHERE abs(gap) > allowed;
  res.verdict := CASE res.breaks WHEN 0 THEN 'ok' ELSE 'check' END;
  INSERT INTO result SELECT (res).*;
END $$;
-- run
CALL reconcile(1);
