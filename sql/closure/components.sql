-- One row per vertex: its strongly connected component, and how many components lie upstream of
-- that along the longest path. This is Tarjan's algorithm with a stack of its own.
-- Vertex v depends on p_parents[p_first[v] .. p_first[v + 1] - 1].
CREATE OR REPLACE FUNCTION lineage_store.components(p_first integer[], p_parents integer[])
RETURNS TABLE (vertex bigint, component integer, level integer)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    v_size integer := cardinality(p_first) - 1;
    v_found_as integer[] := array_fill(0, ARRAY[v_size]);
    v_lowest integer[] := v_found_as;
    v_component integer[] := v_found_as;
    v_level integer[] := v_found_as;
    v_path integer[] := v_found_as;
    v_open integer[] := v_found_as;
    v_next integer[] := p_first;
    v_found integer := 0;
    v_depth integer;
    v_top integer := 0;
    v_at integer;
    v_other integer;
    v_bottom integer;
BEGIN
    FOR v_root IN 1 .. v_size LOOP
        CONTINUE WHEN v_found_as[v_root] > 0;
        v_depth := 1;
        v_path[1] := v_root;
        WHILE v_depth > 0 LOOP
            v_at := v_path[v_depth];
            IF v_found_as[v_at] = 0 THEN
                v_found := v_found + 1;
                v_found_as[v_at] := v_found;
                v_lowest[v_at] := v_found;
                v_top := v_top + 1;
                v_open[v_top] := v_at;
            END IF;
            IF v_next[v_at] < p_first[v_at + 1] THEN
                v_other := p_parents[v_next[v_at]];
                IF v_found_as[v_other] = 0 THEN
                    v_depth := v_depth + 1;
                    v_path[v_depth] := v_other;
                    CONTINUE;  -- The same edge is looked at again on the way back.
                ELSIF v_component[v_other] = 0 THEN
                    v_lowest[v_at] := least(v_lowest[v_at], v_lowest[v_other]);
                    v_level[v_at] := greatest(v_level[v_at], v_level[v_other]);
                ELSE
                    v_level[v_at] := greatest(v_level[v_at], v_level[v_other] + 1);
                END IF;
                v_next[v_at] := v_next[v_at] + 1;
            ELSE
                IF v_lowest[v_at] = v_found_as[v_at] THEN
                    LOOP
                        v_bottom := v_open[v_top];
                        v_top := v_top - 1;
                        v_component[v_bottom] := v_at;
                        v_level[v_bottom] := v_level[v_at];
                        EXIT WHEN v_bottom = v_at;
                    END LOOP;
                END IF;
                v_depth := v_depth - 1;
            END IF;
        END LOOP;
    END LOOP;
    RETURN QUERY
    SELECT found.vertex, found.component, found.level
    FROM unnest(v_component, v_level) WITH ORDINALITY AS found (component, level, vertex);
END
$$;
