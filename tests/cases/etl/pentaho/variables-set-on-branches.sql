-- Each branch has its own value. It is not known where they meet, or once rows have set it.
-- edge: src.a.x -> dw.t_north.x
-- edge: src.b.x -> dw.t_south.x
-- edge: src.c.x -> dw.t_${region}.x
-- edge: src.d.x -> dw.u_${day}.x
-- problem: partial ${region} has no value
-- problem: partial ${day} has no value
-- file: pick.ktr
<transformation><info><name>pick</name></info>
  <step><name>set</name><type>SetVariable</type>
    <fields><field><field_name>day</field_name><variable_name>DAY</variable_name></field></fields></step>
</transformation>
-- file: main.kjb
<job><name>main</name>
<parameters><parameter><name>DAY</name><default_value>monday</default_value></parameter></parameters>
<entries>
  <entry><name>start</name><type>SPECIAL</type><start>Y</start></entry>
  <entry><name>test</name><type>SIMPLE_EVAL</type></entry>
  <entry><name>north</name><type>SET_VARIABLES</type>
    <fields><field><variable_name>REGION</variable_name><variable_value>north</variable_value></field></fields></entry>
  <entry><name>south</name><type>SET_VARIABLES</type>
    <fields><field><variable_name>REGION</variable_name><variable_value>south</variable_value></field></fields></entry>
  <entry><name>a</name><type>SQL</type><sql>INSERT INTO dw.t_${REGION} (x) SELECT x FROM src.a</sql></entry>
  <entry><name>b</name><type>SQL</type><sql>INSERT INTO dw.t_${REGION} (x) SELECT x FROM src.b</sql></entry>
  <entry><name>c</name><type>SQL</type><sql>INSERT INTO dw.t_${REGION} (x) SELECT x FROM src.c</sql></entry>
  <entry><name>pick</name><type>TRANS</type><filename>${Internal.Entry.Current.Directory}/pick.ktr</filename></entry>
  <entry><name>d</name><type>SQL</type><sql>INSERT INTO dw.u_${DAY} (x) SELECT x FROM src.d</sql></entry>
</entries>
<hops>
  <hop><from>start</from><to>test</to></hop>
  <hop><from>test</from><to>north</to></hop> <hop><from>test</from><to>south</to></hop>
  <hop><from>north</from><to>a</to></hop> <hop><from>south</from><to>b</to></hop>
  <hop><from>a</from><to>c</to></hop> <hop><from>b</from><to>c</to></hop>
  <hop><from>c</from><to>pick</to></hop> <hop><from>pick</from><to>d</to></hop>
</hops></job>
