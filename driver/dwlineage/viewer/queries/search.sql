SELECT name, kind FROM lineage.search(%(text)s) LIMIT 12
