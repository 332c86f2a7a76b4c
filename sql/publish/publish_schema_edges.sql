-- Brings the edges into these schemas up to R3, by their differences.
CREATE OR REPLACE PROCEDURE lineage_store.publish_schema_edges(p_schemas bigint[])
LANGUAGE plpgsql AS $$
BEGIN
    MERGE INTO lineage_store.schema_edge AS edge
    USING (
        SELECT source_id, target_id, kind, new.weight
        FROM (SELECT * FROM lineage_store.schema_edge WHERE target_id = ANY (p_schemas)) AS old
        FULL JOIN lineage_store.rule_r3_schemas(p_schemas) AS new USING (source_id, target_id, kind)
        WHERE old.weight IS DISTINCT FROM new.weight
    ) AS new
        ON (edge.source_id, edge.target_id, edge.kind) = (new.source_id, new.target_id, new.kind)
    WHEN MATCHED AND new.weight IS NULL THEN DELETE
    WHEN MATCHED THEN UPDATE SET weight = new.weight
    WHEN NOT MATCHED THEN
        INSERT (source_id, target_id, weight, kind)
        VALUES (new.source_id, new.target_id, new.weight, new.kind);
END
$$;
