-- dialect: tsql
-- edge: s.orders.id -> d.numbers.id
-- edge: s.orders.code -> d.numbers.size
-- problem: partial picks is known only when the flow runs
-- file: dataflow/sizes.json
{"name": "sizes", "properties": {"type": "MappingDataFlow", "typeProperties": {
 "sources": [{"name": "orders", "linkedService": {"referenceName": "db"}}],
 "sinks": [{"name": "numbers", "linkedService": {"referenceName": "db"}}],
 "scriptLines": [
  "source(output(id as integer, code as string), schemaName: 's', tableName: 'orders') ~> orders",
  "orders derive(size = length(code)) ~> sized",
  "sized select(mapColumn(each(match(type == 'integer')))) ~> chosen",
  "chosen sink(schemaName: 'd', tableName: 'numbers') ~> numbers"
]}}}
