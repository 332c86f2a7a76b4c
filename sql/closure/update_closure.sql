-- The pointer-encoded closure of paper §4.2, for the nodes at or below p_changed (NULL: for all).
--
-- Dep is a node's set of direct sources, named by a hash so that equal sets are stored once. DepC
-- is the set of all Dep sets upstream. Departing from the paper, cycles are condensed, not cut and
-- restored; and DepC is an array under an inverted index rather than a row per pointer.
CREATE OR REPLACE PROCEDURE lineage_store.update_closure(p_graph integer, p_changed bigint[])
LANGUAGE plpgsql AS $$
DECLARE
    v_first integer[];
    v_parents integer[];
BEGIN
    IF p_changed IS NULL THEN
        CALL lineage_store.clear_closure(p_graph, true);
        CREATE TEMP TABLE affected (node_id bigint);
    ELSE
        CREATE TEMP TABLE affected AS
        SELECT unnest(p_changed) AS node_id
        UNION
        SELECT lineage_store.walk(p_graph, p_changed, false);
        ANALYZE pg_temp.affected;
        CALL lineage_store.forget_closure(p_graph);
    END IF;

    CREATE TEMP TABLE member AS
    SELECT listed.node_id, listed.source_ids,
           hash_array_extended(listed.source_ids, p_graph) AS dep_id
    FROM (
        SELECT edge.target_id AS node_id, array_agg(DISTINCT edge.source_id) AS source_ids
        FROM lineage_store.graph_edge AS edge
        WHERE edge.graph_id = p_graph AND p_changed IS NULL
        GROUP BY edge.target_id
        UNION ALL
        SELECT affected.node_id, ARRAY(
            SELECT DISTINCT edge.source_id FROM lineage_store.graph_edge AS edge
            WHERE edge.graph_id = p_graph AND edge.target_id = affected.node_id
            ORDER BY edge.source_id
        )
        FROM pg_temp.affected
    ) AS listed
    WHERE listed.source_ids <> '{}';
    ANALYZE pg_temp.member (node_id, dep_id);

    -- A node with the same direct sources as one that was not affected has its closure too.
    WITH twins AS (
        DELETE FROM pg_temp.member
        USING lineage_store.closure_node AS twin
        WHERE twin.dep_id = member.dep_id AND p_changed IS NOT NULL
        RETURNING member.node_id, member.dep_id, twin.depc_id
    )
    INSERT INTO lineage_store.closure_node (node_id, dep_id, depc_id, graph_id)
    SELECT twins.node_id, twins.dep_id, twins.depc_id, p_graph FROM twins;

    CREATE TEMP TABLE dep AS
    SELECT (row_number() OVER ())::integer AS vertex, sets.*
    FROM (SELECT DISTINCT ON (dep_id) dep_id, source_ids FROM pg_temp.member) AS sets;
    ANALYZE pg_temp.dep (vertex, dep_id);

    -- A set's parents are the sets of its members: new ones by vertex, kept ones by their DepC.
    CREATE TEMP TABLE link AS
    WITH stored AS (
        INSERT INTO lineage_store.closure_dep (dep_id, node_id, graph_id)
        SELECT dep.dep_id, unnest(dep.source_ids), p_graph FROM pg_temp.dep
    )
    SELECT sources.vertex, parent.vertex AS parent, kept.depc_id AS kept_id
    FROM (SELECT dep.vertex, unnest(dep.source_ids) AS node_id FROM pg_temp.dep) AS sources
    LEFT JOIN (pg_temp.member JOIN pg_temp.dep AS parent USING (dep_id))
        ON member.node_id = sources.node_id
    LEFT JOIN lineage_store.closure_node AS kept
        ON kept.node_id = sources.node_id AND kept.graph_id = p_graph AND p_changed IS NOT NULL
    WHERE parent.vertex IS NOT NULL OR kept.depc_id IS NOT NULL;
    ANALYZE pg_temp.link;

    SELECT array_agg(link.parent ORDER BY link.vertex) INTO v_parents
    FROM pg_temp.link WHERE link.parent IS NOT NULL;
    SELECT 1 || array_agg(running.next ORDER BY running.vertex) INTO v_first
    FROM (
        SELECT dep.vertex, (1 + sum(count(link.parent)) OVER (ORDER BY dep.vertex))::integer AS next
        FROM pg_temp.dep LEFT JOIN pg_temp.link USING (vertex)
        GROUP BY dep.vertex
    ) AS running;

    CREATE TEMP TABLE placed AS
    SELECT dep.vertex, dep.dep_id, found.level,
           min(dep.dep_id) OVER (PARTITION BY found.component) AS depc_id
    FROM lineage_store.components(v_first, v_parents) AS found
    JOIN pg_temp.dep ON dep.vertex = found.vertex;
    ANALYZE pg_temp.placed;

    CREATE TEMP TABLE component AS
    SELECT own.depc_id, own.level, own.dep_ids, coalesce(above.parent_ids, '{}') AS parent_ids
    FROM (
        SELECT depc_id, level, array_agg(dep_id) AS dep_ids FROM pg_temp.placed GROUP BY depc_id, level
    ) AS own
    LEFT JOIN (
        SELECT child.depc_id, array_agg(coalesce(parent.depc_id, link.kept_id)) AS parent_ids
        FROM pg_temp.link
        JOIN pg_temp.placed AS child ON child.vertex = link.vertex
        LEFT JOIN pg_temp.placed AS parent ON parent.vertex = link.parent
        WHERE parent.depc_id IS DISTINCT FROM child.depc_id
        GROUP BY child.depc_id
    ) AS above USING (depc_id);
    CREATE INDEX ON pg_temp.component (level);

    IF lineage_store.build_levels(p_graph) THEN
        INSERT INTO lineage_store.closure_node (node_id, dep_id, depc_id, graph_id)
        SELECT member.node_id, member.dep_id, placed.depc_id, p_graph
        FROM pg_temp.member JOIN pg_temp.placed USING (dep_id);
    ELSE
        CALL lineage_store.clear_closure(p_graph, false);
    END IF;
    DROP TABLE pg_temp.affected, pg_temp.member, pg_temp.dep, pg_temp.link, pg_temp.placed, pg_temp.component;
END
$$;
