SELECT DISTINCT source, target, 'control' AS kind, NULL::double precision AS weight, 1 AS depth,
       false AS is_cut, source AS source_card, target AS target_card
FROM lineage.control_edges
JOIN lineage._control_links(%(names)s::text[], 'upstream', %(hide)s::text[], %(hide_kind)s::text[])
    USING (source, target)
WHERE target = ANY (%(names)s) AND kind IN ('write', 'delete')
