-- dialect: spark
-- schema: lake
-- edge: lake.bills.id -> lake.raw_bills.id
-- edge: sales.orders.id -> lake.raw_orders.id
-- edge: lake.totals.amount -> lake.published.amount
-- problem: partial the JDBC URL does not show
-- problem: partial the JDBC URL does not show

-- file: copy.py
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
url = dbutils.secrets.get("dw", "url")
spark.read.jdbc(url, "bills").select("id").write.saveAsTable("raw_bills")
spark.read.jdbc(url, "sales.orders").select("id").write.saveAsTable("raw_orders")
totals = spark.table("totals").select("amount")
totals.write.format("jdbc").option("url", url).option("dbtable", "published").save()
