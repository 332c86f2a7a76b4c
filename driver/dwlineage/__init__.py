"""Weighted column-level lineage from data warehouse code, stored in PostgreSQL."""
