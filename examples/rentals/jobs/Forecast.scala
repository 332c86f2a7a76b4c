spark.table("dw.rides").groupBy("city").avg("fare").write.saveAsTable("dw.forecast")
