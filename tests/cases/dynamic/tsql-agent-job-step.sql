-- dialect: tsql
-- schema: dw
-- edge: dw.s.a -> dw.t.a

EXEC msdb.dbo.sp_add_jobstep @job_name = N'j', @step_name = N's', @subsystem = N'TSQL', @command =
  N'INSERT dw.t (a) SELECT a FROM dw.s'
