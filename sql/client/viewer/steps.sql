-- One step on from some code and tables: the code's control links, and the tables' own edges.
SELECT source, target, 'control' AS kind, NULL AS weight, 1 AS depth, false AS is_cut,
       source AS source_card, target AS target_card
FROM lineage._control_links(
    ARRAY(
        SELECT name FROM lineage.objects
        WHERE name = ANY (%(names)s) AND kind NOT IN ('table', 'view', 'report', 'file')
    ),
    %(direction)s, %(hide)s::text[], %(hide_kind)s::text[]
)
UNION ALL
SELECT edge.source, edge.target, edge.kind, edge.weight, edge.depth, false, edge.source, edge.target
FROM (
    SELECT name FROM lineage.objects
    WHERE name = ANY (%(names)s) AND kind IN ('table', 'view', 'report', 'file')
) AS data
CROSS JOIN lineage.subgraph(
    data.name, %(direction)s, %(graph)s, max_depth => 1, min_weight => %(min_weight)s,
    hide => %(hide)s::text[], hide_kinds => %(hide_kind)s::text[]
) AS edge
