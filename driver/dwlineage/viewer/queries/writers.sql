SELECT DISTINCT source, target, 'control', NULL::double precision, 1, false, source, target
FROM lineage.control_edges
WHERE target = ANY (%(names)s) AND kind IN ('write', 'delete') AND source <> target
