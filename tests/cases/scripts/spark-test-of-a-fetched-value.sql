-- dialect: spark
-- schema: s
-- edge: s.stage.id -> s.gated.id
-- edge: s.stage.id -> s.since.id
-- edge: s.stage.id -> s.late.id
-- edge: s.stage.id -> s.free.id
-- edge: s.stage.id -> s.last.id
-- filter: s.stage.id, s.marks.id -> s.since
-- problem: partial on line 8 decides if it runs
-- problem: partial on line 14 decides if it runs
-- problem: partial on line 23 decides if it runs

-- file: load.py
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
state = spark.table("control").first()


def load_late(is_due):
    if is_due and not state["is_open"]:
        return
    spark.sql("INSERT INTO late (id) SELECT id FROM stage")


load_late(unknown())
if state["mode"] == "full":
    spark.table("stage").select("id").write.saveAsTable("gated")
mark = spark.sql("SELECT max(id) AS id FROM marks").first()["id"]
if mark is None:
    mark = 0
spark.sql(f"INSERT INTO since (id) SELECT id FROM stage WHERE id > {mark}")
if spark.table("stage").count() > 0:
    spark.sql("INSERT INTO free (id) SELECT id FROM stage")

if state["is_done"]:
    dbutils.notebook.exit("done")
spark.sql("INSERT INTO last (id) SELECT id FROM stage")
