"""The web viewer. It reads the schema `lineage` only, so an analyst's role can run it."""
