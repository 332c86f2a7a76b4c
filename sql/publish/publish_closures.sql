-- Updates each graph's closure below the nodes whose sources changed. One that was over the budget
-- is tried again only with p_afresh, because the attempt costs as much as the budget allows.
CREATE OR REPLACE PROCEDURE lineage_store.publish_closures(p_columns bigint[], p_tables bigint[], p_afresh boolean)
LANGUAGE plpgsql AS $$
DECLARE
    v_graph record;
    v_changed bigint[];
BEGIN
    FOR v_graph IN SELECT * FROM lineage_store.graph ORDER BY id LOOP
        v_changed := CASE WHEN v_graph.id = 1 THEN p_columns ELSE p_tables END;
        IF p_afresh THEN
            CALL lineage_store.update_closure(v_graph.id, NULL);
        ELSIF v_graph.is_closed AND v_changed <> '{}' THEN
            CALL lineage_store.update_closure(v_graph.id, v_changed);
        END IF;
    END LOOP;
END
$$;
