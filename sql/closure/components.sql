-- For each of the vertices 1 to p_size: the vertex that stands for its strongly connected
-- component, and how many components lie upstream of that along the longest path.
-- Vertex p_children[i] depends on p_parents[i]. This is Tarjan's algorithm with a stack of its own.
CREATE OR REPLACE FUNCTION lineage_store.components(
    p_size integer, p_children integer[], p_parents integer[],
    OUT roots integer[], OUT levels integer[]
) LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    v_found_as integer[] := array_fill(0, ARRAY[p_size]);
    v_lowest integer[] := v_found_as;
    v_path integer[] := v_found_as;
    v_open integer[] := v_found_as;
    -- The edges of a vertex that are still to be followed, as a linked list that ends in 0.
    v_first_edge integer[] := v_found_as;
    v_next_edge integer[] := p_children;
    v_found integer := 0;
    v_top integer := 0;
    v_depth integer;
    v_at integer;
    v_edge integer;
    v_other integer;
BEGIN
    roots := v_found_as;
    levels := v_found_as;
    FOR v_position IN 1 .. coalesce(cardinality(p_children), 0) LOOP
        v_at := p_children[v_position];
        v_next_edge[v_position] := v_first_edge[v_at];
        v_first_edge[v_at] := v_position;
    END LOOP;

    FOR v_start IN 1 .. p_size LOOP
        CONTINUE WHEN v_found_as[v_start] > 0;
        v_depth := 0;
        v_at := v_start;
        <<descent>>
        LOOP
            v_found := v_found + 1;
            v_found_as[v_at] := v_found;
            v_lowest[v_at] := v_found;
            v_top := v_top + 1;
            v_open[v_top] := v_at;
            LOOP
                v_edge := v_first_edge[v_at];
                WHILE v_edge > 0 LOOP
                    v_other := p_parents[v_edge];
                    IF roots[v_other] > 0 THEN
                        levels[v_at] := greatest(levels[v_at], levels[v_other] + 1);
                    ELSIF v_found_as[v_other] > 0 THEN
                        v_lowest[v_at] := least(v_lowest[v_at], v_lowest[v_other]);
                        levels[v_at] := greatest(levels[v_at], levels[v_other]);
                    ELSE
                        -- The same edge is looked at again on the way back.
                        v_first_edge[v_at] := v_edge;
                        v_depth := v_depth + 1;
                        v_path[v_depth] := v_at;
                        v_at := v_other;
                        CONTINUE descent;
                    END IF;
                    v_edge := v_next_edge[v_edge];
                END LOOP;
                IF v_lowest[v_at] = v_found_as[v_at] THEN
                    LOOP
                        v_other := v_open[v_top];
                        v_top := v_top - 1;
                        roots[v_other] := v_at;
                        EXIT WHEN v_other = v_at;
                        levels[v_other] := levels[v_at];
                    END LOOP;
                END IF;
                EXIT descent WHEN v_depth = 0;
                v_at := v_path[v_depth];
                v_depth := v_depth - 1;
            END LOOP;
        END LOOP;
    END LOOP;
END
$$;
