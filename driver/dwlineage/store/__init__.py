"""The PostgreSQL database that holds the lineage: finding, starting and upgrading it."""
