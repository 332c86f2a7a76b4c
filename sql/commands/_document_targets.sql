-- One row per column that the names stand for, table by table and in each table's own order.
CREATE OR REPLACE FUNCTION lineage._document_targets(p_names text[])
RETURNS TABLE (
    id bigint, "table" text, name text, table_description text, data_type text, description text,
    tags text[]
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH target AS (
        SELECT part.id, part.name, part.kind, part.parent_id, min(asked.no) AS no
        FROM unnest(p_names) WITH ORDINALITY AS asked (name, no)
        CROSS JOIN lineage_store.find_node(asked.name) AS named
        CROSS JOIN lineage_store.parts_of(named.id) AS part
        WHERE part.kind IN ('column', 'result')
        GROUP BY part.id, part.name, part.kind, part.parent_id
    ),
    tags AS MATERIALIZED (
        SELECT name, array_agg(
            tag || CASE kind WHEN 'copy' THEN format(' (a copy of %s)', origin)
                             WHEN 'derived' THEN format(' (derived from %s)', origin) ELSE '' END
            ORDER BY tag, origin
        ) AS tags
        FROM lineage.tagged WHERE EXISTS (SELECT FROM lineage.tags) GROUP BY name
    )
    SELECT target.id, holder.name AS table, substr(target.name, length(holder.name) + 2) AS name,
           (SELECT text FROM lineage_store.held_description WHERE node_id = holder.id)
               AS table_description,
           object.data_type, object.description, coalesce(tags.tags, '{}') AS tags
    FROM target
    JOIN lineage_store.node AS holder ON holder.id = target.parent_id
    JOIN lineage.objects AS object ON (object.name, object.kind) = (target.name, target.kind)
    LEFT JOIN tags ON tags.name = target.name
    ORDER BY min(target.no) OVER (PARTITION BY holder.id), holder.name, object.position,
             (SELECT min(no) FROM lineage_store.derivation_step WHERE target_id = target.id),
             target.name
$$;
