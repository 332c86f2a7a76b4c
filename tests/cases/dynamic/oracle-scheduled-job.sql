-- dialect: oracle
-- schema: dw
-- edge: dw.s.a -> dw.t.a

BEGIN DBMS_SCHEDULER.CREATE_JOB(job_name => 'j', job_type => 'PLSQL_BLOCK', job_action => 'BEGIN
  INSERT INTO t (a) SELECT a FROM s; END;');
END;
/
