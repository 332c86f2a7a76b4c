-- One step on from some code and tables: the code's control links, and the tables' own edges.
WITH near AS MATERIALIZED (
    SELECT name, kind IN ('table', 'view', 'report', 'file') AS is_data
    FROM lineage.objects WHERE name = ANY (%(names)s)
),
control AS (
    SELECT source, target, kind, source AS far FROM lineage.control_edges
    WHERE %(direction)s = 'upstream'
      AND target = ANY (ARRAY(SELECT name FROM near WHERE NOT is_data))
    UNION
    SELECT source, target, kind, target FROM lineage.control_edges
    WHERE %(direction)s = 'downstream'
      AND source = ANY (ARRAY(SELECT name FROM near WHERE NOT is_data))
)
SELECT DISTINCT source, target, 'control', NULL::double precision, 1, false, source, target
FROM control
WHERE source <> target AND NOT EXISTS (
    SELECT FROM lineage.objects AS far
    WHERE far.name = control.far AND (
        far.kind = ANY (%(hide_kind)s::text[]) OR far.name LIKE ANY (%(hide)s::text[])
        OR far.parent LIKE ANY (%(hide)s::text[])
    )
)
UNION ALL
SELECT edge.source, edge.target, edge.kind, edge.weight, 1, false, edge.source, edge.target
FROM (SELECT name FROM near WHERE is_data) AS data,
     lineage.subgraph(
         data.name, %(direction)s, %(graph)s, 1, %(min_weight)s, %(hide)s::text[],
         %(hide_kind)s::text[]
     ) AS edge
