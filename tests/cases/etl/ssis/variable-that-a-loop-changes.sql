-- The counter is raised by a task at the end of each round, so its saved value holds only once.
-- edge: src.a.x -> dw.fixed.x
-- edge: src.a.x -> dw.part_${year}.x
-- problem: partial ${year} has no value
-- file: Main.dtsx
<?xml version="1.0"?>
<DTS:Executable xmlns:DTS="www.microsoft.com/SqlServer/Dts" xmlns:SQLTask="www.microsoft.com/sqlserver/dts/tasks/sqltask" DTS:ExecutableType="Microsoft.Package">
<DTS:ConnectionManagers>
  <DTS:ConnectionManager DTS:ObjectName="DW" DTS:DTSID="{DW}" DTS:CreationName="OLEDB"/>
</DTS:ConnectionManagers>
<DTS:Variables>
  <DTS:Variable DTS:Namespace="User" DTS:ObjectName="Year"><DTS:VariableValue>2020</DTS:VariableValue></DTS:Variable>
  <DTS:Variable DTS:Namespace="User" DTS:ObjectName="Other"><DTS:VariableValue>saved</DTS:VariableValue></DTS:Variable>
  <DTS:Variable DTS:Namespace="User" DTS:ObjectName="Sql" DTS:EvaluateAsExpression="True"
    DTS:Expression='"INSERT INTO dw.part_" + (DT_WSTR, 4) @[User::Year] + " (x) SELECT x FROM src.a; INSERT INTO dw." + @[User::Other] + " (x) SELECT x FROM src.a"'/>
</DTS:Variables>
<DTS:Executables>
  <DTS:Executable DTS:refId="set" DTS:ObjectName="set" DTS:ExecutableType="Microsoft.ExpressionTask">
    <DTS:ObjectData><ExpressionTask Expression='@[User::Other]:="fixed"'/></DTS:ObjectData>
  </DTS:Executable>
  <DTS:Executable DTS:refId="loop" DTS:ObjectName="loop" DTS:ExecutableType="STOCK:FORLOOP" DTS:EvalExpression="@Year != 2025">
    <DTS:Executables>
      <DTS:Executable DTS:refId="fill" DTS:ObjectName="fill" DTS:ExecutableType="Microsoft.ExecuteSQLTask">
        <DTS:ObjectData>
          <SQLTask:SqlTaskData SQLTask:Connection="{DW}" SQLTask:SqlStmtSourceType="Variable" SQLTask:SqlStatementSource="User::Sql"/>
        </DTS:ObjectData>
      </DTS:Executable>
      <DTS:Executable DTS:refId="next" DTS:ObjectName="next" DTS:ExecutableType="Microsoft.ExpressionTask">
        <DTS:ObjectData><ExpressionTask Expression="@[User::Year] = @[User::Year] + 1"/></DTS:ObjectData>
      </DTS:Executable>
    </DTS:Executables>
    <DTS:PrecedenceConstraints><DTS:PrecedenceConstraint DTS:From="fill" DTS:To="next"/></DTS:PrecedenceConstraints>
  </DTS:Executable>
</DTS:Executables>
<DTS:PrecedenceConstraints><DTS:PrecedenceConstraint DTS:From="set" DTS:To="loop"/></DTS:PrecedenceConstraints>
</DTS:Executable>
