-- One task reads values into variables, and an expression writes them into the next task's SQL.
-- edge: dw.dbo.orders.id -> dw.dbo.marks.last_id
-- edge: dw.dbo.orders.placed -> dw.dbo.marks.last_day
-- file: Main.dtsx
<?xml version="1.0"?>
<DTS:Executable xmlns:DTS="www.microsoft.com/SqlServer/Dts" xmlns:SQLTask="www.microsoft.com/sqlserver/dts/tasks/sqltask" DTS:ExecutableType="Microsoft.Package">
<DTS:ConnectionManagers>
  <DTS:ConnectionManager DTS:ObjectName="DW" DTS:DTSID="{DW}" DTS:CreationName="OLEDB">
    <DTS:ObjectData><DTS:ConnectionManager DTS:ConnectionString="Initial Catalog=DW;Provider=SQLNCLI11"/></DTS:ObjectData>
  </DTS:ConnectionManager>
</DTS:ConnectionManagers>
<DTS:Variables>
  <DTS:Variable DTS:Namespace="User" DTS:ObjectName="Id"><DTS:VariableValue>0</DTS:VariableValue></DTS:Variable>
  <DTS:Variable DTS:Namespace="User" DTS:ObjectName="Day"><DTS:VariableValue/></DTS:Variable>
  <DTS:Variable DTS:Namespace="User" DTS:ObjectName="Note" DTS:EvaluateAsExpression="True"
    DTS:Expression='"UPDATE dbo.marks SET last_id = " + (DT_WSTR, 18) @[User::Id] + ", last_day = &apos;" + @[User::Day] + "&apos;"'/>
</DTS:Variables>
<DTS:Executables>
  <DTS:Executable DTS:refId="get" DTS:ObjectName="get" DTS:ExecutableType="Microsoft.ExecuteSQLTask">
    <DTS:ObjectData>
      <SQLTask:SqlTaskData SQLTask:Connection="{DW}" SQLTask:SqlStatementSource="SELECT max(id), max(placed) FROM dbo.orders" SQLTask:ResultType="ResultSetType_SingleRow">
        <SQLTask:ResultBinding SQLTask:ResultName="0" SQLTask:DtsVariableName="User::Id"/>
        <SQLTask:ResultBinding SQLTask:ResultName="1" SQLTask:DtsVariableName="User::Day"/>
      </SQLTask:SqlTaskData>
    </DTS:ObjectData>
  </DTS:Executable>
  <DTS:Executable DTS:refId="note" DTS:ObjectName="note" DTS:ExecutableType="Microsoft.ExecuteSQLTask">
    <DTS:ObjectData>
      <SQLTask:SqlTaskData SQLTask:Connection="{DW}" SQLTask:SqlStmtSourceType="Variable" SQLTask:SqlStatementSource="User::Note"/>
    </DTS:ObjectData>
  </DTS:Executable>
</DTS:Executables>
<DTS:PrecedenceConstraints><DTS:PrecedenceConstraint DTS:From="get" DTS:To="note"/></DTS:PrecedenceConstraints>
</DTS:Executable>
