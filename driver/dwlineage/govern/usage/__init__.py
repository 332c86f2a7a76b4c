"""Query logs and statistics to counts of query shapes."""
