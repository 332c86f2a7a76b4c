SELECT name, kind FROM lineage.search(%(text)s, 12)
