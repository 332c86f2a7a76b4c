-- edge: raw.sale.net -> cur.sale.net
-- edge: raw.stock.net -> cur.stock.net
-- edge: raw.shop.name -> gold.shop.name
-- problem: partial parameter since comes from the rows of an earlier activity

-- file: pipeline/nightly.json
{"name": "nightly", "properties": {
  "parameters": {"layer": {"type": "string", "defaultValue": "gold"}},
  "activities": [
  {"name": "each", "type": "ForEach", "typeProperties": {
    "items": {"value": "@createArray('sale', 'stock')", "type": "Expression"},
    "activities": [{"name": "copy", "type": "SynapseNotebook", "typeProperties": {
      "notebook": {"referenceName": "copy", "type": "NotebookReference"},
      "parameters": {"Entity": {"value": {"value": "@item()", "type": "Expression"}, "type": "string"}}}}]}},
  {"name": "last", "type": "Lookup", "typeProperties": {
    "source": {"type": "AzureSqlSource", "sqlReaderQuery": "SELECT max(day) AS day FROM dbo.run"},
    "dataset": {"referenceName": "runs", "type": "DatasetReference"}}},
  {"name": "shops", "type": "DatabricksNotebook", "dependsOn": [{"activity": "last"}], "typeProperties": {
    "notebookPath": "/Repos/etl/shops",
    "baseParameters": {
      "layer": {"value": "@pipeline().parameters.layer", "type": "Expression"},
      "since": {"value": "@activity('last').output.firstRow.day", "type": "Expression"}}}}
]}}
-- file: dataset/runs.json
{"name": "runs", "properties": {"type": "AzureSqlTable", "linkedServiceName": {"referenceName": "control"}}}
-- file: linkedService/control.json
{"name": "control", "properties": {"type": "AzureSqlDatabase", "typeProperties": {"database": "control"}}}
-- file: notebook/copy.json
{"name": "copy", "properties": {"nbformat": 4, "cells": [
  {"cell_type": "code", "metadata": {"tags": ["parameters"]}, "source": ["Entity = 'test'"]},
  {"cell_type": "code", "source": ["spark.sql(f'CREATE TABLE cur.{Entity} AS SELECT net FROM raw.{Entity}')"]}
]}}
-- file: etl/shops.py
# Databricks notebook source
dbutils.widgets.text("layer", "dev")

# COMMAND ----------

# MAGIC %sql CREATE TABLE $layer.shop AS SELECT name, '$since' AS since FROM raw.shop
