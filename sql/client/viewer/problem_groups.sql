SELECT * FROM lineage._problem_groups()
