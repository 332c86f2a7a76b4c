-- edge: dw.stock.item -> scratch.picked.item
-- edge: scratch.picked.item -> dw.kept.item
-- edge: shop_work.items.item -> dw.listed.item
-- problem: partial the work schema of SHOP is not in the exports
-- file: SmartExport.xml
<?xml version="1.0" encoding="ISO-8859-1"?>
<SunopsisExport>
<Object class="com.sunopsis.dwg.dbobj.SnpContext">
  <Field name="IContext">1</Field> <Field name="DefCont">1</Field>
</Object>
<Object class="com.sunopsis.dwg.dbobj.SnpLschema">
  <Field name="ILschema">2</Field> <Field name="LschemaName">MART</Field>
</Object>
<Object class="com.sunopsis.dwg.dbobj.SnpPschema">
  <Field name="IPschema">3</Field>
  <Field name="SchemaName">DW</Field> <Field name="WschemaName">SCRATCH</Field>
</Object>
<Object class="com.sunopsis.dwg.dbobj.SnpPschemaCont">
  <Field name="IContext">1</Field> <Field name="ILschema">2</Field> <Field name="IPschema">3</Field>
</Object>
<Object class="com.sunopsis.dwg.dbobj.SnpTrt">
  <Field name="ITrt">4</Field> <Field name="TrtName">Pick</Field> <Field name="TrtType">U</Field>
  <Field name="KmTechno">ORACLE</Field>
</Object>
<Object class="com.sunopsis.dwg.dbobj.SnpTxtHeader">
  <Field name="ITxt">5</Field>
  <Field name="Txt"><![CDATA[insert into <%=odiRef.getObjectName("L", "PICKED", "W")%> (item)
select item from <%=odiRef.getObjectName("STOCK", "D")%>;
insert into <%=odiRef.getSchemaName()%>.KEPT (item)
select item from <%=odiRef.getSchemaName("MART", "W")%>.PICKED]]></Field>
</Object>
<Object class="com.sunopsis.dwg.dbobj.SnpLineTrt">
  <Field name="ILineTrt">6</Field> <Field name="ITrt">4</Field> <Field name="OrdTrt">10</Field>
  <Field name="DefLschemaName">MART</Field> <Field name="DefITxt">5</Field>
</Object>
<Object class="com.sunopsis.dwg.dbobj.SnpTxtHeader">
  <Field name="ITxt">7</Field>
  <Field name="Txt"><![CDATA[insert into LISTED (item)
select item from <%=odiRef.getObjectName("L", "ITEMS", "SHOP", "W")%>]]></Field>
</Object>
<Object class="com.sunopsis.dwg.dbobj.SnpLineTrt">
  <Field name="ILineTrt">8</Field> <Field name="ITrt">4</Field> <Field name="OrdTrt">20</Field>
  <Field name="DefLschemaName">MART</Field> <Field name="DefITxt">7</Field>
</Object>
</SunopsisExport>
