-- edge: gold.dbo.sale.net -> gold.dbo.before.net
-- edge: mart.stage.sale.net -> mart.dbo.sale.net
-- edge: gold.dbo.sale.net -> gold.dbo.after.net
-- edge: archive.dbo.sale.net -> archive.dbo.kept.net
-- edge: dbo.job.name -> dbo.log.name
-- edge: gold.dbo.sale.net -> mart.dbo.pushed.net
-- edge: erp.sales.item.price -> gold.dbo.item.price
-- problem: partial a parameter comes from rows that the program has fetched

-- file: Sales.Notebook/notebook-content.py
# Fabric notebook source

# METADATA ********************

# META {"dependencies": {"lakehouse": {"default_lakehouse_name": "Gold"}}}

# CELL ********************

import pyodbc, sqlalchemy
spark.sql("CREATE TABLE before AS SELECT net FROM sale")
mart = pyodbc.connect("Driver={ODBC Driver 18 for SQL Server};Server=x;Database=Mart;PWD=hunter2")
cursor = mart.cursor()
cursor.execute("INSERT INTO sale (net) SELECT TOP 9 [net] FROM stage.sale")
cursor.execute("USE archive")
spark.sql("CREATE TABLE after AS SELECT net FROM sale")
cursor.execute("INSERT INTO kept (net) SELECT net FROM sale")

secret = pyodbc.connect(notebookutils.credentials.getSecret("vault", "control"))
secret.execute("INSERT INTO dbo.log (name) SELECT TOP 1 name FROM dbo.job")
rows = secret.execute("SELECT name FROM dbo.job").fetchall()
secret.executemany("INSERT INTO dbo.copied (name) VALUES (?)", rows)
-- file: Push.Notebook/notebook-content.py
# Fabric notebook source

# METADATA ********************

# META {"dependencies": {"lakehouse": {"default_lakehouse_name": "Gold"}}}

# CELL ********************

from sqlalchemy import create_engine
engine = create_engine("mssql+pyodbc://etl@server/mart?driver=x")
spark.table("sale").select("net").toPandas().to_sql("pushed", engine)
items = spark.read.jdbc("jdbc:sqlserver://server;databaseName=erp", "sales.item")
items.select("price").write.saveAsTable("item")
