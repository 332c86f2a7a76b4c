"""Pieces of SQL to the dialect-free model of `dwlineage.model`. Knows no catalog."""
