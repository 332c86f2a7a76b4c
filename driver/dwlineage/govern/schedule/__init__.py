"""Schedules, from a sheet or from Airflow DAG files, to jobs."""
