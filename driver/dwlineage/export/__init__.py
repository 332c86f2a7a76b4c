"""Lineage in the formats of other tools. Names stay text in each of them."""
