-- dialect: tsql
-- problem: partial the procedure other.dbo.sp_start is not defined in any source

DECLARE @job uniqueidentifier, @run int;
EXEC msdb.dbo.sp_add_job @job_name = 'nightly', @job_id = @job OUTPUT;
EXEC other.dbo.sp_start @run OUTPUT;
