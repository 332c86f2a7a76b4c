-- edge: s.sale.net -> o.fresh.net
-- edge: s.run.day -> o.fresh.since
-- filter: s.sale.day, s.run.day -> o.fresh
-- edge: s.sale.net -> o.span.low
-- edge: s.sale.day -> o.span.last
-- edge: s.sale.net -> o.chosen.net
-- filter: s.sale.shop, s.run.shop -> o.chosen
-- edge: s.run.shop -> o.label.text
-- edge: s.run.day -> o.daily.day
-- edge: s.sale.net -> o.daily.net
-- edge: s.run.day -> o.cell.since
-- problem: partial ${rule} has no value
-- problem: partial value comes from rows that the program has fetched
-- problem: partial since comes from rows that the program has fetched
-- edge: s.sale.net -> o.ruled.net

CREATE TABLE s.sale (shop INT, net INT, day DATE);
CREATE TABLE o.daily (net INT, day DATE);
CREATE TABLE s.run (shop INT, day DATE, rule TEXT);
-- file: job.py
# Databricks notebook source
latest = spark.sql("SELECT max(day) FROM s.run").collect()[0][0] or "1900-01-01"
since = latest.strftime("%Y-%m-%d")
spark.sql(f"INSERT INTO o.fresh (net, since) SELECT net, '{since}' FROM s.sale WHERE day > DATE '{latest}'")

low, last = spark.sql("SELECT min(net), max(day) FROM s.sale").first()
spark.sql("INSERT INTO o.span (low, last) VALUES (%s, '%s')" % (low + 1, last))

shops = ", ".join(str(row.shop) for row in spark.table("s.run").collect())
spark.table("s.sale").filter(f"shop IN ({shops})").select("net").write.saveAsTable("o.chosen")

run = spark.table("s.run").first().asDict()
spark.sql("CREATE TABLE o.label AS SELECT 'shop {}' AS text".format(run["shop"]))
spark.conf.set("job.since", since)
spark.sql(f"CREATE TABLE o.ruled AS SELECT net FROM s.sale WHERE {run['rule']}")
most = spark.table("s.sale").toPandas()["net"].max()
spark.sql(f"INSERT INTO o.span (low) VALUES ('{most}')")
spark.sql(f"INSERT INTO o.daily PARTITION (day = '{run['day']}') SELECT net FROM s.sale")
dbutils.notebook.run("other", 0, {"since": since})

# COMMAND ----------

# MAGIC %sql CREATE TABLE o.cell AS SELECT '${job.since}' AS since
-- file: other.py
# Databricks notebook source
print(dbutils.widgets.get("since"))
