-- dialect: oracle
-- edge: ops.request.ref_no -> ops.answer.ref_no
-- filter: ops.queue, ops.queue.name, ops.request.queue -> ops.answer

DECLARE
  CURSOR commands IS SELECT 'GRANT SELECT ON ' || table_name || ' TO analyst' FROM user_tables;
  command VARCHAR2(200);
  temp NUMBER;
BEGIN
  SELECT count(*) INTO temp FROM ops.request WHERE queue = 'a';
  OPEN commands;
  FETCH commands INTO command;
  EXECUTE IMMEDIATE command;
  FOR r IN (SELECT 'INSERT INTO ops.answer (ref_no) SELECT ref_no FROM ops.request WHERE queue = ''' || name || '''' AS text
            FROM ops.queue) LOOP
    EXECUTE IMMEDIATE r.text;
  END LOOP;
END;
/
