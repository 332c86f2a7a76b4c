-- R1 (paper §4.1): one edge per pair of columns, for the columns of these tables.
-- Its weight is the largest of its mappings', which is our reading of the paper.
CREATE OR REPLACE FUNCTION lineage_store.rule_r1(p_tables bigint[])
RETURNS TABLE (source_id bigint, target_id bigint, weight double precision, mappings integer)
LANGUAGE sql STABLE AS $$
    SELECT way.source_id, way.target_id, max(way.weight), count(*)::integer
    FROM unnest(p_tables) AS chosen (id)
    JOIN lineage_store.node AS target ON target.table_id = chosen.id AND target.kind = 'column'
    JOIN lineage_store.transformation AS way ON way.target_id = target.id
    WHERE way.source_id <> way.target_id
      AND NOT EXISTS (
          SELECT FROM lineage_store.node AS source
          WHERE source.id = way.source_id AND source.kind = 'file'
      )
    GROUP BY way.source_id, way.target_id
$$;
