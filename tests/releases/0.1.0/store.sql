--
-- PostgreSQL database dump
--



SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: lineage; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA lineage;


--
-- Name: lineage_store; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA lineage_store;


--
-- Name: SCHEMA lineage_store; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON SCHEMA lineage_store IS 'Private to dwlineage 0.1.0, migration 6, b6b5375e308ee59ba0b370591f075179';


--
-- Name: path_step; Type: TYPE; Schema: lineage; Owner: -
--

CREATE TYPE lineage.path_step AS (
	step integer,
	source text,
	target text,
	weight double precision,
	expression text,
	file text,
	line integer
);


--
-- Name: TYPE path_step; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON TYPE lineage.path_step IS 'A row of lineage.path.';


--
-- Name: arrival; Type: TYPE; Schema: lineage_store; Owner: -
--

CREATE TYPE lineage_store.arrival AS (
	node_id bigint,
	weight double precision,
	depth integer,
	from_id bigint
);


--
-- Name: stretch; Type: TYPE; Schema: lineage_store; Owner: -
--

CREATE TYPE lineage_store.stretch AS (
	near_id bigint,
	far_id bigint,
	kind text,
	weight double precision,
	is_hidden boolean
);


--
-- Name: column_edges_at(bigint); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.column_edges_at(load_id bigint) RETURNS TABLE(source text, target text, weight double precision)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM lineage_store.load WHERE load.id = load_id) THEN
        RAISE undefined_object USING MESSAGE = format('no load %s; see lineage.loads', load_id);
    END IF;
    RETURN QUERY
    SELECT source_node.name::text, target_node.name::text, edge.weight
    FROM lineage_store.column_edge AS edge
    JOIN lineage_store.node AS source_node ON source_node.id = edge.source_id
    JOIN lineage_store.node AS target_node ON target_node.id = edge.target_id
    WHERE edge.since_load <= load_id
    UNION ALL
    SELECT past.source::text, past.target::text, past.weight
    FROM lineage_store.past_edge AS past
    WHERE past.since_load <= load_id AND past.until_load > load_id;
END
$$;


--
-- Name: FUNCTION column_edges_at(load_id bigint); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.column_edges_at(load_id bigint) IS 'The source, target and weight of lineage.column_edges as they stood after that load.';


--
-- Name: diff(integer, integer); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.diff(from_load integer DEFAULT NULL::integer, to_load integer DEFAULT NULL::integer) RETURNS TABLE(source text, target text, change text, old_weight double precision, new_weight double precision)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_custom_plan'
    AS $$
DECLARE
    v_new integer := coalesce(
        to_load, (SELECT max(id) FROM lineage_store.load WHERE status = 'succeeded'), 0
    );
    v_old integer := coalesce(from_load, v_new - 1);
    v_unknown integer := (
        SELECT min(given) FROM unnest(ARRAY[from_load, to_load]) AS given
        WHERE NOT EXISTS (SELECT FROM lineage_store.load WHERE id = given)
    );
BEGIN
    IF v_unknown IS NOT NULL THEN
        RAISE undefined_object USING
            MESSAGE = format('no load %s; lineage.loads lists them', v_unknown);
    END IF;
    RETURN QUERY
    WITH net AS (
        SELECT step.source, step.target,
               (array_agg(step.old_weight ORDER BY step.load_id))[1] AS earlier,
               (array_agg(step.new_weight ORDER BY step.load_id DESC))[1] AS later
        FROM lineage.edge_changes AS step
        WHERE step.load_id > least(v_old, v_new) AND step.load_id <= greatest(v_old, v_new)
        GROUP BY step.source, step.target
    )
    SELECT net.source, net.target,
           CASE WHEN ends.before IS NULL THEN 'added'
                WHEN ends.after IS NULL THEN 'removed'
                ELSE 'reweighted' END,
           ends.before, ends.after
    FROM net, LATERAL (
        SELECT CASE WHEN v_old < v_new THEN net.earlier ELSE net.later END AS before,
               CASE WHEN v_old < v_new THEN net.later ELSE net.earlier END AS after
    ) AS ends
    WHERE ends.before IS DISTINCT FROM ends.after
    ORDER BY 2, 1;
END
$$;


--
-- Name: FUNCTION diff(from_load integer, to_load integer); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.diff(from_load integer, to_load integer) IS 'The column edges that were added, removed or reweighted between two ids of lineage.loads. By default to_load is the last load, and from_load the one before to_load.';


--
-- Name: find(text); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.find(node text) RETURNS TABLE(name text, kind text)
    LANGUAGE sql STABLE SECURITY DEFINER ROWS 1
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
    SELECT found.name::text, found.kind FROM lineage_store.find_node(node) AS found
$$;


--
-- Name: FUNCTION find(node text); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.find(node text) IS 'The object that the other functions take node to mean: the one of that name, in any case, or with that unique ending. Otherwise an error that suggests near names.';


--
-- Name: find_indicator(text, text[], integer); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.find_indicator(indicator text, levels text[], max_solutions integer DEFAULT 20) RETURNS TABLE(rank integer, formula text, tables text[], joinability double precision, rows bigint, caveats text[], query text)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
DECLARE
    v_name text := lower(btrim(indicator));
    v_levels text[];
BEGIN
    IF NOT EXISTS (SELECT FROM lineage_store.indicator) THEN
        RAISE WARNING 'no model is loaded; run: dwlineage indicators load FILE';
        RETURN;
    END IF;
    IF NOT EXISTS (SELECT FROM lineage_store.indicator AS known WHERE known.name = v_name) THEN
        RAISE undefined_object USING MESSAGE = format(
            'no indicator %s; lineage.indicators has %s', indicator,
            array_to_string(ARRAY(
                SELECT known.name FROM lineage_store.indicator AS known
                ORDER BY left(known.name, 2) <> left(v_name, 2), known.name LIMIT 10
            ), ', ')
        );
    END IF;
    v_levels := lineage_store.asked_levels(levels);
    IF NOT EXISTS (SELECT FROM lineage_store.warehouse) THEN
        RAISE WARNING 'there is no profile; run: dwlineage indicators profile --warehouse URL';
        RETURN;
    END IF;
    RETURN QUERY
    WITH best AS MATERIALIZED (
        SELECT row_number() OVER (
                   ORDER BY found.joinability = 0, found.caveats <> '{}', found.joinability DESC,
                            found.keys DESC, cardinality(found.tables), found.formula_no,
                            found.tables
               )::integer AS place,
               found.*
        FROM lineage_store.solutions(v_name, v_levels) AS found
        ORDER BY 1 LIMIT max_solutions
    )
    SELECT best.place, derived.text, best.tables, best.joinability,
           round(best.joinability * best.keys)::bigint, best.caveats,
           lineage_store.solution_query(derived, best.columns, v_levels)
    FROM best
    JOIN lineage_store.formula AS derived
        ON (derived.indicator, derived.no) = (v_name, best.formula_no)
    ORDER BY best.place;
    IF NOT FOUND AND max_solutions IS DISTINCT FROM 0 THEN
        RAISE WARNING '%', lineage_store.why_unanswered(v_name, v_levels);
    END IF;
END
$$;


--
-- Name: FUNCTION find_indicator(indicator text, levels text[], max_solutions integer); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.find_indicator(indicator text, levels text[], max_solutions integer) IS 'The formulas and sets of tables that give an indicator by levels such as ''{geo.country}''. joinability is the estimated share of the smallest table''s keys that the others have too, rows the estimated size of the result, and query the SQL to run on the warehouse. Solutions without caveats rank first, then the more joinable, then the larger. If nothing can answer, it warns of what is missing and gives no rows.';


--
-- Name: impact(text); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.impact(node text) RETURNS TABLE(name text, kind text, effect text, weight double precision, depth integer, file text, line integer)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET random_page_cost TO '1.1'
    SET jit TO 'off'
    AS $$
DECLARE
    v_node lineage_store.node := lineage_store.find_node(node);
    v_parts bigint[] := ARRAY(SELECT part.id FROM lineage_store.parts_of(v_node.id) AS part);
    v_values lineage_store.arrival[];
    v_rows lineage_store.arrival[];
BEGIN
    v_values := lineage_store.strongest(ARRAY(
        SELECT (id, 1, 0, NULL)::lineage_store.arrival FROM unnest(v_parts) AS id
        UNION ALL  -- A file has no columns, so its edges are not among theirs.
        SELECT (way.target_id, way.weight, 1, way.source_id)::lineage_store.arrival
        FROM lineage_store.transformation AS way
        WHERE v_node.kind = 'file' AND way.source_id = v_node.id
    ), false, true);
    v_rows := lineage_store.strongest(ARRAY(
        SELECT (filter.target_id, lineage_store.weight_product(near.weight, filter.weight),
                near.depth + 1, near.node_id)::lineage_store.arrival
        FROM unnest(v_values) AS near
        JOIN lineage_store.mapping_filter AS filter ON filter.source_id = near.node_id
        UNION ALL  -- A table also decides the rows of the tables that it fills.
        SELECT (edge.target_id, edge.weight, 1, edge.source_id)::lineage_store.arrival
        FROM lineage_store.table_edge AS edge
        WHERE v_node.kind <> 'column' AND edge.source_id = ANY (v_parts) AND edge.kind = 'data'
    ), true, false);

    RETURN QUERY
    SELECT coalesce(written.name, statement.routine, statement.file)::text, 'statement', 'fails',
           1::double precision, 1, statement.file, statement.line
    FROM lineage_store.users_of(v_node, v_parts) AS used
    JOIN lineage_store.statement ON statement.id = used.statement_id
    LEFT JOIN lineage_store.node AS written ON written.id = used.target_id
    ORDER BY 6, 7;

    RETURN QUERY
    SELECT far.name::text, far.kind, reached.effect, reached.weight, reached.depth,
           code.file, code.line
    FROM (
        SELECT *, 'values' AS effect FROM unnest(v_values)
        UNION ALL
        SELECT *, 'rows' FROM unnest(v_rows)
    ) AS reached
    JOIN lineage_store.node AS far ON far.id = reached.node_id
    LEFT JOIN LATERAL (
        SELECT made.file, made.line
        FROM unnest(
            CASE reached.effect WHEN 'rows' THEN '{filter,data}' ELSE '{data}' END::text[]
        ) AS edge (kind)
        CROSS JOIN LATERAL
            lineage_store.evidence(reached.from_id, reached.node_id, edge.kind) AS made
        ORDER BY edge.kind DESC, made.weight DESC, made.file, made.line
        LIMIT 1
    ) AS code ON true
    WHERE reached.node_id NOT IN (SELECT unnest(v_parts))
    ORDER BY 3 DESC, 4 DESC, 5, 1;

    IF EXISTS (SELECT FROM lineage_store.shape_touch) THEN
        RETURN QUERY
        SELECT counts.user_name, 'user', 'reads', max(reached.weight), min(reached.depth) + 1,
               NULL::text, NULL::integer
        FROM unnest(v_values || v_rows) AS reached
        JOIN lineage_store.shape_touch AS touch USING (node_id)
        JOIN lineage_store.heeded_count AS counts USING (shape_id)
        WHERE touch.mode = 'read'
        GROUP BY counts.user_name
        ORDER BY 4 DESC, 5, 1;
    END IF;
END
$$;


--
-- Name: FUNCTION impact(node text); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.impact(node text) IS 'What a change to node, or to anything in it, affects. effect is fails (a statement that names it, listed under the table it writes, its routine or its file), values (a column computed from it), rows (a table whose rows it decides) or reads (a user whose logged queries read any of these). weight is the largest product along a path; depth, file and line are that path''s length and last step.';


--
-- Name: path(text, text); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.path(source text, target text) RETURNS SETOF lineage.path_step
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET random_page_cost TO '1.1'
    SET jit TO 'off'
    AS $$
DECLARE
    v_source lineage_store.node := lineage_store.find_node(source);
    v_target lineage_store.node := lineage_store.find_node(target);
    -- Between a table and a column, the chain is the strongest from or to any of its columns.
    v_of_columns boolean := 'column' IN (v_source.kind, v_target.kind);
    v_reached lineage_store.arrival[];
BEGIN
    v_reached := lineage_store.strongest(ARRAY(
        SELECT (part.id, 1, 0, NULL)::lineage_store.arrival
        FROM lineage_store.parts_of(v_source.id) AS part
        WHERE v_of_columns OR part.kind = v_target.kind
            OR part.table_id = part.id AND v_target.kind <> 'schema'
    ), false, v_of_columns);
    RETURN QUERY
    WITH RECURSIVE reached AS MATERIALIZED (
        SELECT * FROM unnest(v_reached) WHERE from_id IS NOT NULL
    ),
    chain AS (
        (
            SELECT reached.*, 0 AS back
            FROM reached JOIN lineage_store.parts_of(v_target.id) AS part
                ON part.id = reached.node_id
            ORDER BY reached.weight DESC, reached.depth, part.name
            LIMIT 1
        )
        UNION ALL  -- A last step changes only for a larger weight, so these never form a cycle.
        SELECT reached.*, chain.back + 1 FROM chain JOIN reached ON reached.node_id = chain.from_id
    )
    SELECT (count(*) OVER () - chain.back)::integer, near.name::text, far.name::text, edge.weight,
           code.expression, code.file, code.line
    FROM chain
    JOIN lineage_store.node AS near ON near.id = chain.from_id
    JOIN lineage_store.node AS far ON far.id = chain.node_id
    JOIN LATERAL lineage_store.edges_at(near.id, false, false, v_of_columns) AS edge
        ON edge.far_id = far.id
    LEFT JOIN LATERAL (
        SELECT * FROM lineage_store.evidence(near.id, far.id, 'data') AS made
        ORDER BY made.weight DESC, made.file, made.line
        LIMIT 1
    ) AS code ON true
    ORDER BY 1;
END
$$;


--
-- Name: FUNCTION path(source text, target text); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.path(source text, target text) IS 'The chain of data edges from source to target with the largest product of weights, as (step, source, target, weight, expression, file, line). No rows if there is none.';


--
-- Name: predecessors(text, text); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.predecessors(node text, graph text DEFAULT 'lineage'::text) RETURNS TABLE(name text, kind text)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET random_page_cost TO '1.1'
    SET jit TO 'off'
    AS $$
DECLARE
    v_ids bigint[] := lineage_store.related(node, graph, true);
BEGIN
    RETURN QUERY
    SELECT reached.name::text, reached.kind FROM lineage_store.node AS reached
    WHERE reached.id = ANY (v_ids);
END
$$;


--
-- Name: FUNCTION predecessors(node text, graph text); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.predecessors(node text, graph text) IS 'Everything upstream of node, at any distance and on its own level: columns for a column, tables for a table. graph is lineage (data edges) or impact (data and filter edges).';


--
-- Name: prune_history(integer); Type: PROCEDURE; Schema: lineage; Owner: -
--

CREATE PROCEDURE lineage.prune_history(IN keep integer)
    LANGUAGE plpgsql
    AS $$
DECLARE
    v_oldest integer;
BEGIN
    IF (keep >= 1) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = 'keep must be 1 or more';
    END IF;
    SELECT min(kept.id) INTO v_oldest
    FROM (SELECT id FROM lineage_store.load ORDER BY id DESC LIMIT keep) AS kept;
    DELETE FROM lineage_store.past_edge WHERE until_load < v_oldest;
    DELETE FROM lineage_store.load WHERE id < v_oldest;
END
$$;


--
-- Name: PROCEDURE prune_history(IN keep integer); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON PROCEDURE lineage.prune_history(IN keep integer) IS 'Forgets all but the last keep loads, and their changes. The current graph stays as it is.';


--
-- Name: rebuild(); Type: PROCEDURE; Schema: lineage; Owner: -
--

CREATE PROCEDURE lineage.rebuild()
    LANGUAGE plpgsql
    AS $$
DECLARE
    v_load integer := lineage_store.begin_load(NULL, 'rebuild');
    v_units integer[] := ARRAY(SELECT id FROM lineage_store.unit);
BEGIN
    CALL lineage_store.publish(v_units, v_load, true);
    UPDATE lineage_store.load SET finished_at = clock_timestamp() WHERE id = v_load;
END
$$;


--
-- Name: PROCEDURE rebuild(); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON PROCEDURE lineage.rebuild() IS 'Computes weights, edges and closures again from the stored mappings. Call it after editing lineage.neutral_functions or lineage.settings.';


--
-- Name: search(text, integer); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.search(text text, max_rows integer DEFAULT NULL::integer) RETURNS TABLE(name text, kind text, file text, line integer)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
DECLARE
    v_wanted text := lineage_store.folded(btrim(text));
    v_words text[] := regexp_split_to_array(v_wanted, '\s+');
    v_patterns text[] := ARRAY(
        SELECT '%' || regexp_replace(word, '[\\%_]', '\\\&', 'g') || '%'
        FROM unnest(v_words) AS word
    );
BEGIN
    RETURN QUERY
    SELECT node.name::text, node.kind, node.file, node.line
    FROM lineage_store.node, LATERAL (SELECT lower(node.name) AS plain) AS folded
    WHERE plain LIKE ALL (v_patterns)
    ORDER BY right('.' || plain, length(v_wanted) + 1) <> '.' || v_wanted,
             strpos(split_part(plain, '.', -1), v_words[cardinality(v_words)]) = 0,
             node.kind = 'column', length(plain), node.name, node.kind
    LIMIT max_rows;
    IF NOT FOUND THEN
        RETURN QUERY
        SELECT node.name::text, node.kind, node.file, node.line
        FROM lineage_store.near_names(v_wanted) AS near
        JOIN lineage_store.node ON node.name = near
        LIMIT max_rows;
    END IF;
END
$$;


--
-- Name: FUNCTION search(text text, max_rows integer); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.search(text text, max_rows integer) IS 'The objects whose names hold every word of text, in any case, best first. If there are none, those with the nearest names. Giving max_rows is quicker than LIMIT.';


--
-- Name: subgraph(text, text, text, integer, double precision, text[], text[], boolean); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.subgraph(node text, direction text DEFAULT 'both'::text, graph text DEFAULT 'lineage'::text, max_depth integer DEFAULT NULL::integer, min_weight double precision DEFAULT 0, hide text[] DEFAULT '{}'::text[], hide_kinds text[] DEFAULT '{}'::text[], semantic boolean DEFAULT false) RETURNS TABLE(source text, target text, kind text, weight double precision, depth integer)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET random_page_cost TO '1.1'
    SET jit TO 'off'
    AS $$
DECLARE
    v_start lineage_store.node := lineage_store.find_node(node);
BEGIN
    RETURN QUERY
    SELECT (SELECT name::text FROM lineage_store.node AS near WHERE near.id = edge.source_id),
           (SELECT name::text FROM lineage_store.node AS near WHERE near.id = edge.target_id),
           edge.kind, edge.weight, edge.depth
    FROM lineage_store.subgraph_edges(
        v_start, direction, graph, max_depth, min_weight, hide, hide_kinds, semantic
    ) AS edge
    ORDER BY 5, 1, 2, 3;
END
$$;


--
-- Name: FUNCTION subgraph(node text, direction text, graph text, max_depth integer, min_weight double precision, hide text[], hide_kinds text[], semantic boolean); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.subgraph(node text, direction text, graph text, max_depth integer, min_weight double precision, hide text[], hide_kinds text[], semantic boolean) IS 'The edges upstream or downstream of node, or both, to max_depth shown nodes away and of at least min_weight. graph is lineage or impact; a column''s impact goes on through the tables that it filters. hide takes names or LIKE patterns, and hide_kinds kinds of object: what they hold is hidden too, and a path through it becomes one edge. semantic leaves out the column edges that tests on constants rule out.';


--
-- Name: successors(text, text); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.successors(node text, graph text DEFAULT 'lineage'::text) RETURNS TABLE(name text, kind text)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET random_page_cost TO '1.1'
    SET jit TO 'off'
    AS $$
DECLARE
    v_ids bigint[] := lineage_store.related(node, graph, false);
BEGIN
    RETURN QUERY
    SELECT reached.name::text, reached.kind FROM lineage_store.node AS reached
    WHERE reached.id = ANY (v_ids);
END
$$;


--
-- Name: FUNCTION successors(node text, graph text); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.successors(node text, graph text) IS 'Everything downstream of node, at any distance and on its own level: columns for a column, tables for a table. graph is lineage (data edges) or impact (data and filter edges).';


--
-- Name: trail(text, text, text, integer, double precision, text[], text[], boolean); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.trail(node text, direction text DEFAULT 'upstream'::text, graph text DEFAULT 'lineage'::text, max_depth integer DEFAULT NULL::integer, min_weight double precision DEFAULT 0, hide text[] DEFAULT '{}'::text[], hide_kinds text[] DEFAULT '{}'::text[], semantic boolean DEFAULT false) RETURNS TABLE(depth integer, source text, target text, kind text, weight double precision, expression text, via text, conditions text, file text, line integer, read_file text, read_line integer)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET plan_cache_mode TO 'force_generic_plan'
    SET random_page_cost TO '1.1'
    SET jit TO 'off'
    AS $$
DECLARE
    v_start lineage_store.node := lineage_store.find_node(node);
BEGIN
    PERFORM lineage_store.check_choice('direction', direction, 'upstream', 'downstream');
    RETURN QUERY
    WITH edge AS MATERIALIZED (
        SELECT * FROM lineage_store.subgraph_edges(
            v_start, direction, graph, max_depth, min_weight, hide, hide_kinds, semantic
        )
    ),
    reached (node_id, depth) AS (
        SELECT near.id, min(near.depth)
        FROM (
            SELECT v_start.id, 0
            UNION ALL
            SELECT CASE direction WHEN 'upstream' THEN edge.source_id ELSE edge.target_id END,
                   edge.depth
            FROM edge
        ) AS near (id, depth)
        GROUP BY near.id
    ),
    -- A constant or a file is no node of the column graph, but it explains a column.
    ends AS (
        SELECT DISTINCT way.source_id, way.target_id, 'data', 0::double precision, reached.depth + 1
        FROM reached
        CROSS JOIN LATERAL (
            SELECT *, source_id AS far_id FROM lineage_store.transformation
            WHERE direction = 'upstream' AND target_id = reached.node_id
            UNION ALL
            SELECT *, target_id FROM lineage_store.transformation
            WHERE direction = 'downstream' AND source_id = reached.node_id
        ) AS way
        LEFT JOIN lineage_store.node AS far ON far.id = way.far_id
        WHERE v_start.kind = 'column' AND (reached.depth < max_depth) IS NOT FALSE
          AND way.weight >= coalesce(min_weight, 0)
          AND (far.id IS NULL OR far.kind = 'file' AND ('file' = ANY (hide_kinds)) IS NOT TRUE)
    )
    SELECT DISTINCT step.depth,
           (SELECT name::text FROM lineage_store.node AS near WHERE near.id = step.source_id),
           (SELECT name::text FROM lineage_store.node AS near WHERE near.id = step.target_id),
           coalesce(code.kind, step.kind), coalesce(code.weight, step.weight),
           code.expression, code.via,
           (
               SELECT string_agg(
                   lineage_store.condition_text(test, tested.name, holder.name), ' AND '
                   ORDER BY tested.name
               )
               FROM lineage_store.source_conditions(code.way) AS test
               JOIN lineage_store.node AS tested ON tested.id = test.column_id
               JOIN lineage_store.node AS holder ON holder.id = tested.table_id
           ),
           code.file, code.line, reader.file, reader.line
    FROM (SELECT * FROM edge UNION ALL SELECT * FROM ends) AS step
    LEFT JOIN LATERAL lineage_store.evidence(step.source_id, step.target_id, step.kind) AS code
        ON true
    LEFT JOIN lineage_store.statement AS reader ON reader.id = (code.way).read_by
    ORDER BY 1, 3, 9, 10, 2, 4;
END
$$;


--
-- Name: FUNCTION trail(node text, direction text, graph text, max_depth integer, min_weight double precision, hide text[], hide_kinds text[], semantic boolean); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.trail(node text, direction text, graph text, max_depth integer, min_weight double precision, hide text[], hide_kinds text[], semantic boolean) IS 'lineage.subgraph in one direction, with the code behind each edge: a row per transformation between columns, or per statement between tables. Upstream of a column it also has the constants and files that fill it. read_file and read_line are those of the statement that read the source, where that put it into a local.';


--
-- Name: unused_columns(integer); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.unused_columns(days integer DEFAULT 90) RETURNS TABLE(name text, last_read timestamp with time zone, table_name text)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
DECLARE
    v_since timestamptz := lineage_store.usage_since(days);
BEGIN
    RETURN QUERY
    WITH RECURSIVE used AS MATERIALIZED (SELECT * FROM lineage_store.last_use),
    in_use AS MATERIALIZED (
        SELECT node_id FROM lineage_store.table_uses(v_since) WHERE used_at >= v_since
    ),
    -- A logged query that repeats a stored load adds nothing to that load's edges.
    unknown_feed AS (
        SELECT touch.node_id, touch.feeds_id
        FROM lineage_store.shape_touch AS touch
        WHERE touch.feeds_id <> 0 AND NOT EXISTS (
            SELECT FROM lineage_store.column_edge AS edge
            JOIN lineage_store.node AS target ON target.id = edge.target_id
            WHERE edge.source_id = touch.node_id AND target.table_id = touch.feeds_id
        )
    ),
    alive (node_id) AS (
        SELECT node_id FROM used WHERE used_at >= v_since
        UNION
        SELECT filter.source_id
        FROM lineage_store.mapping_filter AS filter JOIN in_use ON in_use.node_id = filter.target_id
        UNION
        SELECT feed.node_id FROM unknown_feed AS feed JOIN in_use ON in_use.node_id = feed.feeds_id
        UNION  -- Discarding nodes already seen is what ends a cycle.
        SELECT edge.source_id
        FROM alive JOIN lineage_store.column_edge AS edge ON edge.target_id = alive.node_id
    ),
    -- Where a star stands for columns that are not known, any of them may be in use.
    starred AS (
        SELECT node.table_id FROM alive JOIN lineage_store.node ON node.id = alive.node_id
        WHERE node.name LIKE '%.*'
    )
    SELECT node.name::text, used.used_at, holder.name::text
    FROM lineage_store.logged_table
    JOIN in_use ON in_use.node_id = logged_table.id
    JOIN lineage_store.node AS holder USING (id)
    JOIN lineage_store.node ON node.parent_id = holder.id
    LEFT JOIN used ON used.node_id = node.id
    WHERE node.kind = 'column' AND node.name NOT LIKE '%.*'
      AND NOT EXISTS (SELECT FROM alive WHERE alive.node_id = node.id)
      AND NOT EXISTS (SELECT FROM starred WHERE starred.table_id = holder.id)
    ORDER BY 1;
END
$$;


--
-- Name: FUNCTION unused_columns(days integer); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.unused_columns(days integer) IS 'As lineage.zombies, for the columns of the tables that are in use: those that nobody has read, that feed no column in use, and that filter no table in use. last_read is the last direct use before that time.';


--
-- Name: zombies(integer); Type: FUNCTION; Schema: lineage; Owner: -
--

CREATE FUNCTION lineage.zombies(days integer DEFAULT 90) RETURNS TABLE(name text, last_read timestamp with time zone, last_written timestamp with time zone, kind text)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    SET work_mem TO '64MB'
    AS $$
DECLARE
    v_since timestamptz := lineage_store.usage_since(days);
BEGIN
    RETURN QUERY
    SELECT node.name::text, uses.used_at, written.written_at, node.kind
    FROM lineage_store.logged_table
    JOIN lineage_store.node USING (id)
    LEFT JOIN lineage_store.table_uses(v_since) AS uses ON uses.node_id = node.id
    LEFT JOIN lineage_store.last_write AS written ON written.node_id = node.id
    WHERE v_since IS NOT NULL AND (uses.used_at >= v_since) IS NOT TRUE
    ORDER BY 1;
END
$$;


--
-- Name: FUNCTION zombies(days integer); Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON FUNCTION lineage.zombies(days integer) IS 'The tables and views that nobody has read in the last days of the loaded usage, directly or through anything downstream; 0 means all of it. A read that only feeds zombies is no use. last_read is the last use before that time. With fewer days of usage it warns and gives no rows. A database of which no usage is loaded is left out.';


--
-- Name: actor_accesses(bigint[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.actor_accesses(p_actors bigint[]) RETURNS TABLE(actor_id bigint, object_id bigint, mode text, statement_id bigint)
    LANGUAGE sql STABLE ROWS 10000
    AS $$
    WITH RECURSIVE reached (actor_id, callee_id) AS (
        SELECT id, id FROM unnest(p_actors) AS id
        UNION  -- Discarding pairs already seen is what ends a cycle.
        SELECT reached.actor_id, call.callee_id
        FROM reached JOIN lineage_store.call ON call.caller_id = reached.callee_id
    )
    SELECT reached.actor_id, access.object_id, access.mode, access.statement_id
    FROM reached JOIN lineage_store.access ON access.actor_id = reached.callee_id
$$;


--
-- Name: asked_levels(text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.asked_levels(p_typed text[]) RETURNS text[]
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    v_typed text;
    v_level lineage_store.level;
    v_other text;
    v_levels text[] := '{}';
BEGIN
    IF coalesce(cardinality(p_typed), 0) = 0 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'name at least one level';
    END IF;
    FOREACH v_typed IN ARRAY p_typed LOOP
        SELECT * INTO v_level FROM lineage_store.level WHERE level.name = lower(btrim(v_typed));
        IF NOT FOUND THEN
            RAISE undefined_object USING MESSAGE = format(
                'no level %s; the model has %s', v_typed,
                (SELECT coalesce(string_agg(name, ', ' ORDER BY id), 'none')
                 FROM lineage_store.level)
            );
        END IF;
        CONTINUE WHEN v_level.name = ANY (v_levels);
        SELECT level.name INTO v_other FROM lineage_store.level
        WHERE level.name = ANY (v_levels) AND level.dimension = v_level.dimension;
        IF FOUND THEN
            RAISE invalid_parameter_value USING MESSAGE = format(
                '%s and %s are both levels of %s; ask for one of them',
                v_other, v_level.name, v_level.dimension
            );
        END IF;
        v_levels := v_levels || v_level.name;
    END LOOP;
    RETURN v_levels;
END
$$;


--
-- Name: begin_load(text, text); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.begin_load(p_source text, p_action text) RETURNS integer
    LANGUAGE sql
    AS $$
    SELECT pg_catalog.pg_advisory_xact_lock(7305812004);
    INSERT INTO lineage_store.load (source_name, started_at, status, action)
    VALUES (p_source, clock_timestamp(), 'succeeded', p_action)
    RETURNING id;
$$;


--
-- Name: build_levels(integer); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.build_levels(p_graph integer) RETURNS boolean
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashagg TO 'off'
    AS $$
DECLARE
    v_budget bigint := lineage_store.closure_budget();
    v_pointers bigint := (SELECT pointers FROM lineage_store.graph WHERE id = p_graph);
    v_largest bigint := v_pointers;  -- No DepC is larger.
    v_level record;
BEGIN
    FOR v_level IN
        SELECT component.level, sum(cardinality(component.dep_ids)) AS own,
               coalesce(sum(cardinality(component.parent_ids)), 0) AS parents
        FROM pg_temp.component
        GROUP BY component.level
        ORDER BY component.level
    LOOP
        -- The rough bound mostly spares looking up each parent's size.
        IF v_pointers + v_level.own + v_level.parents * v_largest > v_budget THEN
            IF v_pointers + v_level.own + (
                SELECT coalesce(sum(parent.size), 0)
                FROM pg_temp.component
                JOIN lineage_store.closure_depc AS parent
                    ON parent.depc_id = ANY (component.parent_ids)
                WHERE component.level = v_level.level
            ) > v_budget THEN
                RETURN false;
            END IF;
        END IF;

        WITH closed AS MATERIALIZED (
            SELECT component.depc_id, component.dep_ids || CASE
                WHEN cardinality(component.parent_ids) = 1 THEN (
                    SELECT parent.dep_ids FROM lineage_store.closure_depc AS parent
                    WHERE parent.depc_id = component.parent_ids[1]
                )
                WHEN cardinality(component.parent_ids) > 1 THEN ARRAY(
                    SELECT DISTINCT unnest(parent.dep_ids) FROM lineage_store.closure_depc AS parent
                    WHERE parent.depc_id = ANY (component.parent_ids)
                )
            END AS dep_ids
            FROM pg_temp.component
            WHERE component.level = v_level.level
        ),
        stored AS (
            INSERT INTO lineage_store.closure_depc (depc_id, graph_id, size, dep_ids)
            SELECT closed.depc_id, p_graph, cardinality(closed.dep_ids), closed.dep_ids FROM closed
            RETURNING size
        )
        SELECT v_pointers + sum(stored.size), greatest(v_largest, max(stored.size))
        INTO v_pointers, v_largest
        FROM stored;
    END LOOP;
    UPDATE lineage_store.graph SET pointers = v_pointers WHERE id = p_graph;
    RETURN true;
END
$$;


--
-- Name: bypass_locals(integer[]); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.bypass_locals(IN p_units integer[])
    LANGUAGE plpgsql
    AS $$
DECLARE
    v_with_locals integer[] := ARRAY(
        SELECT DISTINCT mapping.unit_id FROM lineage_store.mapping
        WHERE mapping.unit_id = ANY (p_units) AND mapping.reads_locals AND mapping.target_id > 0
    );
BEGIN
    DELETE FROM lineage_store.transformation WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.mapping_filter WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.local_feed WHERE unit_id = ANY (p_units);
    CALL lineage_store.find_origins(v_with_locals);

    INSERT INTO lineage_store.transformation
        (unit_id, mapping_no, source_id, target_id, weight, expression_no, kind, role)
    SELECT flow.*
    FROM lineage_store.weighted_flows(p_units) AS flow
    WHERE flow.target_id > 0 AND flow.unit_id <> ALL (v_with_locals);

    WITH ways AS (
        SELECT flow.unit_id, flow.mapping_no, flow.target_id, flow.expression_no, origin.via,
               origin.read_by,
               CASE WHEN flow.source_id > 0 THEN flow.source_id
                    ELSE origin.source_id END AS source_id,
               lineage_store.weight_product(flow.weight, coalesce(origin.weight, 1)) AS weight,
               greatest(flow.kind, origin.kind) AS kind,
               CASE WHEN flow.role > 0 THEN flow.role ELSE coalesce(origin.role, 0) END AS role
        FROM lineage_store.weighted_flows(v_with_locals) AS flow
        LEFT JOIN pg_temp.origin ON origin.local_id = flow.source_id
        WHERE flow.target_id > 0
    ),
    counted AS (
        SELECT ways.*,
               count(source_id) OVER (PARTITION BY unit_id, mapping_no, target_id) AS sources
        FROM ways
    )
    INSERT INTO lineage_store.transformation
        (unit_id, mapping_no, source_id, target_id, weight, expression_no, kind, role, via, read_by)
    SELECT DISTINCT ON (unit_id, mapping_no, target_id, source_id)
           unit_id, mapping_no, source_id, target_id,
           -- A local that nothing lasting feeds is as good as a constant.
           CASE WHEN sources = 0 THEN 0 ELSE weight END, expression_no,
           CASE WHEN sources = 0 THEN 4 ELSE kind END,
           CASE WHEN sources = 0 THEN 0 ELSE role END, via, read_by
    FROM counted
    WHERE source_id IS NOT NULL OR sources = 0
    ORDER BY unit_id, mapping_no, target_id, source_id,
             counted.weight DESC, counted.role, counted.kind, expression_no, via, read_by;

    INSERT INTO lineage_store.mapping_filter (unit_id, mapping_no, source_id, target_id, weight)
    SELECT filter.unit_id, filter.mapping_no, coalesce(origin.source_id, filter.source_id),
           filter.target_id,
           max(lineage_store.weight_product(filter.weight, coalesce(origin.weight, 1)))
    FROM lineage_store.weighted_filters(p_units) AS filter
    LEFT JOIN pg_temp.origin ON origin.local_id = filter.source_id
    WHERE filter.target_id > 0 AND coalesce(origin.source_id, filter.source_id) > 0
    GROUP BY 1, 2, 3, 4;

    INSERT INTO lineage_store.local_feed (unit_id, local_id, target_id)
    WITH RECURSIVE fed (unit_id, local_id, target_id) AS (
        SELECT filter.unit_id, filter.source_id, filter.target_id
        FROM lineage_store.weighted_filters(v_with_locals) AS filter
        WHERE filter.source_id < 0 AND filter.target_id > 0
        UNION  -- Discarding rows already seen is what ends a cycle.
        SELECT fed.unit_id, step.source_id, fed.target_id
        FROM fed
        CROSS JOIN LATERAL (
            SELECT source_id FROM lineage_store.local_step
            WHERE target_id = fed.local_id AND source_id < 0 AND inward IS NOT TRUE
            OFFSET 0  -- As a join, it could be planned as a scan of all steps in every round.
        ) AS step
    )
    SELECT fed.* FROM fed;

    DROP TABLE pg_temp.origin;
END
$$;


--
-- Name: check_choice(text, text, text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.check_choice(p_what text, p_given text, VARIADIC p_allowed text[]) RETURNS void
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
BEGIN
    IF (p_given = ANY (p_allowed)) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'no %s %L; choose %s', p_what, p_given,
            regexp_replace(array_to_string(p_allowed, ', '), ', (\w+)$', ' or \1')
        );
    END IF;
END
$_$;


--
-- Name: clear_closure(integer); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.clear_closure(IN p_graph integer)
    LANGUAGE sql
    AS $$
    DELETE FROM lineage_store.closure_node WHERE graph_id = p_graph;
    DELETE FROM lineage_store.closure_dep WHERE graph_id = p_graph;
    DELETE FROM lineage_store.closure_depc WHERE graph_id = p_graph;
    UPDATE lineage_store.graph SET pointers = 0, exceeded_budget = NULL, exceeding_edges = NULL
    WHERE id = p_graph;
$$;


--
-- Name: closure_budget(); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.closure_budget() RETURNS bigint
    LANGUAGE sql STABLE
    AS $$
    SELECT coalesce(max(settings.closure_budget), 0) FROM lineage.settings
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: node; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.node (
    id bigint NOT NULL,
    parent_id bigint,
    table_id bigint,
    line integer,
    deduced boolean NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    data_type text,
    file text
);


--
-- Name: column_impact(lineage_store.node, boolean); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.column_impact(p_column lineage_store.node, p_upstream boolean) RETURNS bigint[]
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    v_columns bigint[];
    v_tables bigint[];
BEGIN
    IF p_upstream THEN
        v_tables := p_column.table_id || lineage_store.reach(3, ARRAY[p_column.table_id], true);
        v_columns := ARRAY(
            SELECT DISTINCT filter.source_id
            FROM lineage_store.mapping_filter AS filter
            JOIN lineage_store.node ON node.id = filter.source_id AND node.kind = 'column'
            WHERE filter.target_id = ANY (v_tables)
        );
        RETURN v_columns || lineage_store.reach(1, p_column.id || v_columns, true);
    END IF;
    v_columns := lineage_store.reach(1, ARRAY[p_column.id], false);
    v_tables := ARRAY(
        SELECT DISTINCT filter.target_id FROM lineage_store.mapping_filter AS filter
        WHERE filter.source_id = ANY (p_column.id || v_columns)
    );
    v_tables := v_tables || lineage_store.reach(3, v_tables, false);
    RETURN v_columns || ARRAY(
        SELECT node.id FROM lineage_store.node
        WHERE node.table_id = ANY (v_tables) AND node.kind = 'column'
    );
END
$$;


--
-- Name: common_choices(text[], text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.common_choices(p_one text[], p_other text[]) RETURNS text[]
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE WHEN p_one IS NULL THEN p_other WHEN p_other IS NULL THEN p_one ELSE ARRAY(
        SELECT unnest(p_one) INTERSECT SELECT unnest(p_other)
    ) END
$$;


--
-- Name: component_weight(integer, integer, integer, integer); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.component_weight(p_columns integer, p_functions integer, p_constants integer, p_predicates integer) RETURNS double precision
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT p_columns::double precision
           / greatest(p_columns + p_functions + p_constants + p_predicates, 1)
$$;


--
-- Name: components(integer, integer[], integer[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.components(p_size integer, p_children integer[], p_parents integer[], OUT roots integer[], OUT levels integer[]) RETURNS record
    LANGUAGE plpgsql IMMUTABLE
    AS $$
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


--
-- Name: condense_deps(integer, boolean); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.condense_deps(p_graph integer, p_has_kept boolean) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$
DECLARE
    v_dep_ids bigint[] := ARRAY(SELECT dep.dep_id FROM pg_temp.dep ORDER BY dep.vertex);
    v_children integer[];
    v_parents integer[];
    v_roots integer[];
    v_levels integer[];
BEGIN
    SELECT array_agg(child.vertex), array_agg(parent.vertex) INTO v_children, v_parents
    FROM (SELECT dep.vertex, unnest(dep.source_ids) AS node_id FROM pg_temp.dep) AS child
    JOIN (SELECT dep.vertex, unnest(dep.node_ids) AS node_id FROM pg_temp.dep) AS parent
        USING (node_id);

    SELECT placed.roots, placed.levels INTO v_roots, v_levels
    FROM lineage_store.components(cardinality(v_dep_ids), v_children, v_parents) AS placed;

    CREATE TEMP TABLE component AS
    SELECT v_dep_ids[part.root] AS depc_id, v_levels[part.root] AS level,
           array_agg(part.dep_id) FILTER (WHERE part.dep_id IS NOT NULL) AS dep_ids,
           array_agg(part.parent_id) FILTER (WHERE part.parent_id IS NOT NULL) AS parent_ids
    FROM (
        SELECT unnest(v_roots), unnest(v_dep_ids), NULL::bigint
        UNION ALL
        SELECT v_roots[link.child], NULL, v_dep_ids[v_roots[link.parent]]
        FROM (SELECT unnest(v_children), unnest(v_parents)) AS link (child, parent)
        WHERE v_roots[link.child] <> v_roots[link.parent]
        UNION ALL
        SELECT v_roots[child.vertex], NULL, (
            SELECT kept.depc_id FROM lineage_store.closure_node AS kept
            WHERE kept.node_id = child.node_id AND kept.graph_id = p_graph
        )
        FROM (SELECT dep.vertex, unnest(dep.source_ids) AS node_id FROM pg_temp.dep) AS child
        WHERE p_has_kept
    ) AS part (root, dep_id, parent_id)
    GROUP BY part.root;
    CREATE INDEX ON pg_temp.component (level);

    RETURN ARRAY(SELECT v_dep_ids[root] FROM unnest(v_roots) AS root);
END
$$;


--
-- Name: condition; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.condition (
    unit_id integer NOT NULL,
    mapping_no integer NOT NULL,
    use text NOT NULL,
    column_id bigint NOT NULL,
    source_id bigint,
    target_id bigint,
    literals text[],
    choices text[],
    CONSTRAINT condition_check CHECK (((literals IS NOT NULL) OR (use = 'update'::text))),
    CONSTRAINT condition_use_check CHECK ((use = ANY (ARRAY['read'::text, 'write'::text, 'update'::text])))
);


--
-- Name: condition_text(lineage_store.condition, text, text); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.condition_text(p_condition lineage_store.condition, p_column text, p_table text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT substr(p_column, length(p_table) + 2) || CASE cardinality(p_condition.literals)
        WHEN 1 THEN ' = ' || p_condition.literals[1]
        ELSE ' IN (' || array_to_string(p_condition.literals, ', ') || ')'
    END
$$;


--
-- Name: transformation; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.transformation (
    unit_id integer NOT NULL,
    mapping_no integer NOT NULL,
    source_id bigint,
    target_id bigint NOT NULL,
    weight double precision NOT NULL,
    expression_no integer NOT NULL,
    kind smallint NOT NULL,
    role smallint NOT NULL,
    via text,
    read_by bigint,
    CONSTRAINT transformation_weight_check CHECK (((weight >= (0)::double precision) AND (weight <= (1)::double precision)))
);


--
-- Name: conditions_across(lineage_store.transformation, jsonb, boolean); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.conditions_across(p_way lineage_store.transformation, p_held jsonb, p_upstream boolean) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    IF p_held = '{}' AND NOT EXISTS (
        SELECT FROM lineage_store.condition
        WHERE (unit_id, mapping_no) = (p_way.unit_id, p_way.mapping_no)
    ) THEN
        RETURN p_held;
    END IF;
    RETURN (
        WITH held AS (
            SELECT entry.key::bigint AS column_id,
                   ARRAY(SELECT jsonb_array_elements_text(entry.value)) AS choices
            FROM jsonb_each(p_held) AS entry
        ),
        written AS (
            SELECT column_id, choices FROM lineage_store.condition
            WHERE (unit_id, mapping_no) = (p_way.unit_id, p_way.mapping_no)
              AND use <> 'read' AND choices IS NOT NULL
        ),
        copies AS (
            SELECT * FROM lineage_store.row_copies(p_way)
        ),
        -- A value that an update may have put there says nothing of how the row was written.
        demanded AS (
            SELECT * FROM held
            WHERE p_upstream AND NOT held.choices && lineage_store.updated_choices(held.column_id)
        ),
        of_source AS (
            SELECT column_id,
                   lineage_store.common_choices(arrived.choices, tested.choices) AS choices
            FROM (
                SELECT * FROM held WHERE NOT p_upstream
                UNION ALL
                (SELECT DISTINCT ON (copies.source_id) copies.source_id, demanded.choices
                 FROM demanded JOIN copies ON copies.target_id = demanded.column_id
                 ORDER BY copies.source_id, demanded.choices)
            ) AS arrived
            FULL JOIN lineage_store.source_conditions(p_way) AS tested USING (column_id)
        ),
        of_target AS (
            SELECT given.column_id, given.choices || updated AS choices
            FROM (
                SELECT * FROM written
                UNION ALL
                SELECT copies.target_id, of_source.choices
                FROM of_source JOIN copies ON copies.source_id = of_source.column_id
            ) AS given
            CROSS JOIN lineage_store.updated_choices(given.column_id) AS updated
            WHERE updated IS NOT NULL
        )
        SELECT (
            SELECT coalesce(jsonb_object_agg(
                column_id,
                ARRAY(SELECT DISTINCT choice FROM unnest(choices) AS choice ORDER BY choice)
            ), '{}')
            FROM (
                SELECT * FROM of_source WHERE p_upstream
                UNION ALL
                SELECT * FROM of_target WHERE NOT p_upstream
            ) AS beyond
        )
        WHERE NOT EXISTS (SELECT FROM of_source WHERE choices = '{}')
          AND NOT EXISTS (
              SELECT FROM demanded JOIN written USING (column_id)
              WHERE NOT demanded.choices && written.choices
          )
    );
END
$$;


--
-- Name: costly_functions(text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.costly_functions(p_functions text[]) RETURNS integer
    LANGUAGE sql STABLE
    AS $$
    SELECT count(*)::integer
    FROM unnest(p_functions) AS called (name)
    WHERE called.name NOT IN (SELECT lower(neutral.name) FROM lineage.neutral_functions AS neutral)
$$;


--
-- Name: count_events(bigint, bigint, boolean); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.count_events(p_first bigint, p_last bigint, p_timed boolean) RETURNS bigint
    LANGUAGE plpgsql
    SET work_mem TO '128MB'
    SET jit TO 'off'
    AS $$
DECLARE
    v_hour CONSTANT bigint := 3600000000;
    v_added bigint;
BEGIN
    -- Only in an hour with counted or failed events do the events have to be compared.
    WITH contested AS MATERIALIZED (
        SELECT hour FROM lineage_store.counted
        WHERE hour BETWEEN p_first / v_hour AND p_last / v_hour
        UNION
        SELECT microseconds / v_hour FROM pg_temp.event WHERE calls < 0
    ),
    marked_event AS NOT MATERIALIZED (
        SELECT pg_catalog.hashint8extended(microseconds, reader_id # checksum) AS mark,
               microseconds, shape_id, reader_id, calls,
               microseconds / v_hour IN (TABLE contested) AS is_contested
        FROM pg_temp.event
    ),
    given AS (
        SELECT mark, min(microseconds) AS microseconds, min(shape_id) AS shape_id,
               min(reader_id) AS reader_id, sum(calls)::bigint AS calls
        FROM marked_event WHERE is_contested AND EXISTS (TABLE contested)
        GROUP BY mark
    ),
    known AS (
        SELECT old.mark, sum(old.calls)::bigint AS calls
        FROM (
            SELECT unnest(marks) AS mark, unnest(calls) AS calls
            FROM lineage_store.counted JOIN contested USING (hour)
        ) AS old
        GROUP BY old.mark
    ),
    fresh AS MATERIALIZED (
        SELECT mark, microseconds, shape_id, reader_id, calls FROM marked_event
        WHERE NOT is_contested AND calls > 0
        UNION ALL
        SELECT given.mark, given.microseconds, given.shape_id, given.reader_id,
               given.calls - coalesce(known.calls, 0)
        FROM given LEFT JOIN known USING (mark)
        WHERE given.calls > coalesce(known.calls, 0)
    ),
    marked AS (
        INSERT INTO lineage_store.counted (hour, marks, calls)
        SELECT microseconds / v_hour, array_agg(mark), array_agg(calls) FROM fresh GROUP BY 1
    ),
    total AS (
        SELECT shape_id, reader_id, sum(calls) AS calls,
               to_timestamp(max(microseconds) / 1e6) AS last_at
        FROM fresh GROUP BY shape_id, reader_id
    ),
    added AS (
        INSERT INTO lineage_store.shape_count AS old
            (shape_id, reader_id, calls, last_at, last_timed_at)
        SELECT shape_id, reader_id, calls, last_at, CASE WHEN p_timed THEN last_at END FROM total
        ON CONFLICT (shape_id, reader_id) DO UPDATE
        SET calls = old.calls + excluded.calls,
            last_at = greatest(old.last_at, excluded.last_at),
            last_timed_at = greatest(old.last_timed_at, excluded.last_timed_at)
    )
    SELECT coalesce(sum(calls), 0) INTO v_added FROM total;
    RETURN v_added;
END
$$;


--
-- Name: cut_edges(bigint, boolean, double precision); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.cut_edges(p_column bigint, p_upstream boolean, p_min_weight double precision) RETURNS TABLE(near_id bigint, far_id bigint)
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    v_most_sets CONSTANT integer := 16;
    v_ids bigint[] := ARRAY[p_column];
    v_held jsonb[] := ARRAY['{}'::jsonb];
    v_seen_ids bigint[] := v_ids;
    v_seen_held jsonb[] := v_held;
    v_nears bigint[];
    v_fars bigint[];
    v_crossed boolean[];
BEGIN
    WHILE v_ids IS NOT NULL LOOP
        WITH tried AS MATERIALIZED (
            SELECT state.node_id AS near_id, near.far_id,
                   lineage_store.conditions_across(near.way, state.held, p_upstream) AS held
            FROM unnest(v_ids, v_held) AS state (node_id, held)
            CROSS JOIN LATERAL (
                SELECT way, way.source_id FROM lineage_store.transformation AS way
                WHERE p_upstream AND way.target_id = state.node_id
                UNION ALL
                SELECT way, way.target_id FROM lineage_store.transformation AS way
                WHERE NOT p_upstream AND way.source_id = state.node_id
            ) AS near (way, far_id)
            WHERE near.far_id IS NOT NULL AND (near.way).weight >= p_min_weight
        ),
        seen AS (
            SELECT * FROM unnest(v_seen_ids, v_seen_held) AS state (node_id, held)
        ),
        arrived AS (
            SELECT tried.far_id AS node_id, tried.held FROM tried WHERE tried.held IS NOT NULL
            EXCEPT
            SELECT * FROM seen
        ),
        counted AS (
            SELECT node_id, count(*) AS sets, bool_or(held = '{}' AND is_old) AS is_open
            FROM (SELECT *, true FROM seen UNION ALL SELECT *, false FROM arrived)
                AS state (node_id, held, is_old)
            GROUP BY node_id
        ),
        fresh AS (
            SELECT DISTINCT node_id, CASE WHEN sets > v_most_sets THEN '{}' ELSE held END AS held
            FROM arrived JOIN counted USING (node_id)
            WHERE NOT counted.is_open
        )
        SELECT states.*, v_nears || edges.nears, v_fars || edges.fars, v_crossed || edges.crossed
        INTO v_ids, v_held, v_nears, v_fars, v_crossed
        FROM (SELECT array_agg(node_id), array_agg(held) FROM fresh) AS states,
             (SELECT array_agg(tried.near_id), array_agg(tried.far_id), array_agg(held IS NOT NULL)
              FROM tried) AS edges (nears, fars, crossed);
        v_seen_ids := v_seen_ids || v_ids;
        v_seen_held := v_seen_held || v_held;
    END LOOP;
    RETURN QUERY
    SELECT edge.near, edge.far
    FROM unnest(v_nears, v_fars, v_crossed) AS edge (near, far, is_crossed)
    GROUP BY edge.near, edge.far
    HAVING NOT bool_or(edge.is_crossed);
END
$$;


--
-- Name: edge_count(integer); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.edge_count(p_graph integer) RETURNS bigint
    LANGUAGE sql STABLE
    AS $$
    SELECT count(*) FROM lineage_store.graph_edge AS edge WHERE edge.graph_id = p_graph
$$;


--
-- Name: edges_at(bigint, boolean, boolean, boolean); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.edges_at(p_node bigint, p_upstream boolean, p_impact boolean, p_of_columns boolean) RETURNS TABLE(far_id bigint, kind text, weight double precision)
    LANGUAGE sql STABLE
    AS $$
    WITH edge (source_id, target_id, kind, weight) AS NOT MATERIALIZED (
        SELECT source_id, target_id, 'data', weight FROM lineage_store.column_edge
        WHERE p_of_columns
        UNION ALL
        SELECT source_id, target_id, 'filter', weight FROM lineage_store.mapping_filter
        WHERE p_of_columns AND p_impact
        UNION ALL
        SELECT source_id, target_id, kind, weight FROM lineage_store.table_edge
        WHERE (p_impact OR NOT p_of_columns) AND (p_impact OR kind = 'data')
        UNION ALL
        SELECT source_id, target_id, kind, weight FROM lineage_store.schema_edge
        WHERE NOT p_of_columns AND (p_impact OR kind = 'data')
    )
    SELECT source_id, kind, weight FROM edge WHERE p_upstream AND target_id = p_node
    UNION ALL
    SELECT target_id, kind, weight FROM edge WHERE NOT p_upstream AND source_id = p_node
$$;


--
-- Name: ensure_indexes(); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.ensure_indexes()
    LANGUAGE plpgsql
    SET maintenance_work_mem TO '256MB'
    AS $$
DECLARE
    v_index lineage_store.bulk_index;
BEGIN
    FOR v_index IN SELECT * FROM lineage_store.bulk_index WHERE is_valid IS NOT TRUE LOOP
        -- A concurrent drop was cut short. Ending it here would block readers; renaming does not.
        IF NOT v_index.is_valid THEN
            EXECUTE format(
                'ALTER INDEX lineage_store.%I RENAME TO %I',
                v_index.name, 'abandoned_' || ('lineage_store.' || v_index.name)::regclass::oid
            );
        END IF;
        EXECUTE format(
            'CREATE %s INDEX %I ON lineage_store.%I %s',
            v_index.uniqueness, v_index.name, v_index.table_name, v_index.definition
        );
    END LOOP;
    -- Entries that wait in the inverted index's list would be scanned by every query.
    PERFORM pg_catalog.gin_clean_pending_list('lineage_store.closure_depc_by_dep');
END
$$;


--
-- Name: evidence(bigint, bigint, text); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.evidence(p_source bigint, p_target bigint, p_kind text) RETURNS TABLE(kind text, weight double precision, expression text, via text, file text, line integer, way lineage_store.transformation)
    LANGUAGE sql STABLE
    AS $$
    SELECT (ARRAY['copy', 'derived', 'aggregate', 'window', 'constant'])[way.kind + 1], way.weight,
           expression.text, way.via, statement.file, expression.line, way
    FROM lineage_store.transformation AS way
    JOIN lineage_store.mapping ON (mapping.unit_id, mapping.no) = (way.unit_id, way.mapping_no)
    JOIN lineage_store.statement ON statement.id = mapping.statement_id
    JOIN lineage_store.expression
        ON (expression.unit_id, expression.no) = (way.unit_id, way.expression_no)
    WHERE p_kind = 'data' AND way.target_id = p_target
      AND way.source_id IS NOT DISTINCT FROM p_source
    UNION ALL
    SELECT p_kind, NULL, NULL, NULL, statement.file, statement.line, NULL
    FROM lineage_store.mapping
    JOIN lineage_store.statement ON statement.id = mapping.statement_id
    WHERE mapping.target_id = p_target AND EXISTS (
        SELECT FROM (
            SELECT way.source_id FROM lineage_store.transformation AS way
            WHERE p_kind = 'data' AND (way.unit_id, way.mapping_no) = (mapping.unit_id, mapping.no)
              AND (way.source_id, way.target_id) <> (p_source, p_target)
            UNION ALL
            SELECT filter.source_id FROM lineage_store.mapping_filter AS filter
            WHERE p_kind = 'filter'
              AND (filter.unit_id, filter.mapping_no) = (mapping.unit_id, mapping.no)
        ) AS used
        WHERE used.source_id = p_source
           OR (SELECT table_id FROM lineage_store.node WHERE id = used.source_id) = p_source
    )
$$;


--
-- Name: exact_weight(double precision); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.exact_weight(p_weight double precision) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT (p_weight * 1e12)::bigint
$$;


--
-- Name: find_node(text); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.find_node(p_name text) RETURNS lineage_store.node
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    v_node lineage_store.node;
    v_plain text;
    v_names text[];
BEGIN
    -- Of a table and a routine with one name, the table is the one that has lineage.
    SELECT * INTO v_node FROM lineage_store.node WHERE node.name = p_name
    ORDER BY node.table_id IS NULL, node.kind LIMIT 1;
    IF FOUND THEN
        RETURN v_node;
    END IF;

    v_plain := lineage_store.folded(translate(p_name, '"`[]', ''));
    IF EXISTS (SELECT FROM lineage_store.node WHERE node.name = v_plain) THEN
        RETURN lineage_store.find_node(v_plain);
    END IF;

    SELECT array_agg(best.name ORDER BY best.name) INTO v_names
    FROM (
        SELECT DISTINCT fitting.name,
               rank() OVER (ORDER BY fitting.plain <> v_plain, fitting.is_code) AS place
        FROM (
            SELECT node.name, lower(replace(node.name, '"', '')) AS plain,
                   node.table_id IS NULL AND node.kind <> 'schema' AS is_code
            FROM lineage_store.node
        ) AS fitting
        WHERE fitting.plain = v_plain
           OR right(fitting.plain, length(v_plain) + 1) IN ('.' || v_plain, '/' || v_plain)
    ) AS best
    WHERE best.place = 1;

    IF cardinality(v_names) = 1 THEN
        RETURN lineage_store.find_node(v_names[1]);
    ELSIF v_names IS NOT NULL THEN
        RAISE ambiguous_column USING MESSAGE = format(
            '%s is ambiguous; did you mean %s%s?', p_name, array_to_string(v_names[:5], ', '),
            CASE WHEN cardinality(v_names) > 5
                 THEN format(' or one of %s more', cardinality(v_names) - 5) END
        );
    END IF;
    RAISE undefined_object USING MESSAGE = format('no object %s', p_name) || coalesce(
        (SELECT '; did you mean ' || string_agg(near, ' or ') || '?'
         FROM lineage_store.near_names(v_plain) AS near),
        CASE WHEN EXISTS (SELECT FROM lineage_store.node) THEN ''
             ELSE '; nothing is loaded yet' END
    );
END
$$;


--
-- Name: find_origins(integer[]); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.find_origins(IN p_units integer[])
    LANGUAGE plpgsql
    SET work_mem TO '16MB'
    AS $$
DECLARE
    v_round integer;
BEGIN
    CREATE TEMP TABLE wanted AS
    SELECT flow.source_id AS local_id
    FROM lineage_store.flow
    WHERE flow.unit_id = ANY (p_units) AND flow.source_id < 0 AND flow.target_id > 0
    UNION
    SELECT filter.source_id
    FROM lineage_store.weighted_filters(p_units) AS filter
    WHERE filter.source_id < 0 AND filter.target_id > 0;
    ANALYZE pg_temp.wanted;

    CREATE TEMP TABLE upstream_step AS
    WITH RECURSIVE reached (local_id) AS (
        SELECT wanted.local_id FROM pg_temp.wanted
        UNION  -- Discarding locals already seen is what ends a cycle.
        SELECT step.source_id
        FROM reached
        CROSS JOIN LATERAL (
            SELECT source_id FROM lineage_store.local_step
            WHERE target_id = reached.local_id AND source_id < 0
            OFFSET 0  -- As a join, it could be planned as a scan of all steps in every round.
        ) AS step
    )
    SELECT step.*
    FROM reached
    JOIN lineage_store.local_step AS step ON step.target_id = reached.local_id;

    CREATE TEMP TABLE argument AS
    SELECT step.unit_id, step.call_no, step.routine_id, step.source_id,
           step.target_id AS parameter_id
    FROM pg_temp.upstream_step AS step
    WHERE step.inward;
    CREATE INDEX ON pg_temp.argument (unit_id, call_no, parameter_id);

    CREATE TEMP TABLE step AS
    SELECT DISTINCT ON (source_id, target_id) *
    FROM pg_temp.upstream_step
    WHERE inward IS NOT TRUE
    ORDER BY source_id, target_id, weight DESC, role, kind, expression, statement_id;
    CREATE UNIQUE INDEX ON pg_temp.step (source_id, target_id);

    CREATE TEMP TABLE origin AS
    SELECT step.target_id AS local_id, step.source_id, NULL::bigint AS routine_id,
           step.weight, step.kind, step.role, step.expression AS via, 0 AS round,
           step.statement_id AS read_by
    FROM pg_temp.step
    WHERE step.source_id > 0
    UNION
    SELECT argument.parameter_id, argument.parameter_id, argument.routine_id,
           1, 0::smallint, 0::smallint, NULL, 0, NULL
    FROM pg_temp.argument;
    CREATE UNIQUE INDEX ON pg_temp.origin (local_id, source_id);
    CREATE INDEX ON pg_temp.origin (round);
    CALL lineage_store.spread_origins(0);

    TRUNCATE pg_temp.step;
    WITH from_parameters AS (
        DELETE FROM pg_temp.origin WHERE origin.source_id < 0 RETURNING origin.*
    )
    INSERT INTO pg_temp.step (source_id, target_id, weight, kind, role, expression)
    SELECT argument.source_id, argument.parameter_id, 1, 0, 0, NULL FROM pg_temp.argument
    UNION
    SELECT way.source_id, way.local_id, way.weight, way.kind, way.role, way.via
    FROM from_parameters AS way
    WHERE way.source_id <> way.local_id
      AND way.local_id IN (
          SELECT local_id FROM pg_temp.wanted UNION ALL SELECT source_id FROM pg_temp.argument
      );
    v_round := (SELECT coalesce(max(origin.round), 0) + 1 FROM pg_temp.origin);
    UPDATE pg_temp.origin SET round = v_round
    WHERE origin.local_id IN (SELECT source_id FROM pg_temp.argument);
    CALL lineage_store.spread_origins(v_round);

    ANALYZE pg_temp.origin;
    DROP TABLE pg_temp.wanted, pg_temp.upstream_step, pg_temp.argument, pg_temp.step;
END
$$;


--
-- Name: folded(text); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.folded(p_text text) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    IF EXISTS (SELECT FROM pg_catalog.pg_collation WHERE collname = 'und-x-icu')
       AND current_setting('server_encoding') = 'UTF8' THEN
        RETURN lower(p_text COLLATE "und-x-icu");
    END IF;
    RETURN lower(p_text);
END
$$;


--
-- Name: forget_closure(integer); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.forget_closure(IN p_graph integer)
    LANGUAGE plpgsql
    AS $$
BEGIN
    CREATE TEMP TABLE forgotten (dep_id bigint, depc_id bigint);
    WITH gone AS (
        DELETE FROM lineage_store.closure_node AS node
        USING pg_temp.affected
        WHERE node.graph_id = p_graph AND node.node_id = affected.node_id
        RETURNING node.dep_id, node.depc_id
    )
    INSERT INTO pg_temp.forgotten SELECT DISTINCT dep_id, depc_id FROM gone;
    ANALYZE pg_temp.forgotten;

    DELETE FROM lineage_store.closure_dep AS dep
    USING pg_temp.forgotten
    WHERE dep.dep_id = forgotten.dep_id
      AND NOT EXISTS (
          SELECT FROM lineage_store.closure_node AS node
          WHERE (node.depc_id, node.dep_id) = (forgotten.depc_id, forgotten.dep_id)
      );

    WITH gone AS (
        DELETE FROM lineage_store.closure_depc AS depc
        USING pg_temp.forgotten
        WHERE depc.depc_id = forgotten.depc_id
          AND NOT EXISTS (
              SELECT FROM lineage_store.closure_node AS node WHERE node.depc_id = forgotten.depc_id
          )
        RETURNING depc.size
    )
    UPDATE lineage_store.graph
    SET pointers = pointers - (SELECT coalesce(sum(size), 0) FROM gone)
    WHERE graph.id = p_graph;
    DROP TABLE pg_temp.forgotten;
END
$$;


--
-- Name: hidden_patterns(text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.hidden_patterns(p_hide text[]) RETURNS text[]
    LANGUAGE sql STABLE
    AS $$
    SELECT array_agg(CASE
        WHEN strpos(entry, '%') > 0
            OR EXISTS (SELECT FROM lineage_store.node WHERE name LIKE folded)
            THEN folded
        ELSE regexp_replace((lineage_store.find_node(entry)).name, '[\\%_]', '\\\&', 'g')
    END)
    FROM unnest(p_hide) AS entry, lineage_store.folded(entry) AS folded
    WHERE entry IS NOT NULL
$$;


--
-- Name: is_hidden(bigint, text[], text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.is_hidden(p_node bigint, p_patterns text[], p_kinds text[]) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    v_node lineage_store.node;
BEGIN
    WHILE p_node IS NOT NULL LOOP
        SELECT * INTO v_node FROM lineage_store.node WHERE id = p_node;
        IF v_node.kind = ANY (p_kinds) OR v_node.name LIKE ANY (p_patterns) THEN
            RETURN true;
        END IF;
        p_node := v_node.parent_id;
    END LOOP;
    RETURN false;
END
$$;


--
-- Name: job_places(); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.job_places() RETURNS TABLE(job text, step integer, cycle text)
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
    WITH numbered AS (
        SELECT name, (row_number() OVER (ORDER BY name))::integer AS no FROM lineage_store.job
    ),
    edge AS (
        SELECT DISTINCT child.no AS child, parent.no AS parent
        FROM lineage_store.job_order
        JOIN numbered AS child ON child.name = job_order.job
        JOIN numbered AS parent ON parent.name = job_order.needs
    ),
    solved AS MATERIALIZED (
        SELECT found.*
        FROM (SELECT array_agg(child) AS children, array_agg(parent) AS parents FROM edge) AS edges,
             lineage_store.components(
                 (SELECT count(*)::integer FROM numbered), edges.children, edges.parents
             ) AS found
    )
    SELECT numbered.name, place.level + 1,
           CASE WHEN count(*) OVER alike > 1 OR (no, no) IN (TABLE edge)
                THEN min(numbered.name) OVER alike END
    FROM solved
    CROSS JOIN unnest(solved.roots, solved.levels) WITH ORDINALITY AS place (root, level, no)
    JOIN numbered USING (no)
    WINDOW alike AS (PARTITION BY place.root)
$$;


--
-- Name: level_matches(double precision); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.level_matches(p_least double precision) RETURNS TABLE(column_name text, level text, period text, containment double precision, is_own boolean, is_cut boolean, members bigint)
    LANGUAGE sql STABLE
    SET jit TO 'off'
    AS $$
    WITH matches AS (
        SELECT sketch.column_name, level.name AS level, sketch.period, sketch.members,
               shared.hashes::double precision / cardinality(sketch.hashes) AS containment,
               coalesce(sketch.grain < known.grain, false) AS is_cut, known.grain,
               known.members AS level_members
        FROM lineage_store.column_signature AS sketch
        CROSS JOIN LATERAL (
            SELECT level_hash.level_id, count(*) AS hashes FROM lineage_store.level_hash
            WHERE level_hash.hash = ANY (sketch.hashes) GROUP BY level_hash.level_id
        ) AS shared
        JOIN lineage_store.level ON level.id = shared.level_id
        JOIN lineage_store.level_signature AS known ON known.level = level.name
        -- The first days of months are days too, but a table of them is not one of days.
        WHERE CASE WHEN sketch.grain IS NULL OR known.period IS NULL THEN sketch.period IS NULL
                   ELSE sketch.period = known.period AND sketch.grain <= known.grain END
          AND sketch.column_name NOT IN (
              SELECT measure.column_name FROM lineage_store.inherited_measure AS measure
          )
    )
    SELECT matches.column_name, matches.level, matches.period, matches.containment,
           1 = row_number() OVER (
               PARTITION BY matches.column_name
               ORDER BY matches.is_cut, matches.grain, matches.containment DESC,
                        matches.level_members, matches.level
           ),
           matches.is_cut, matches.members
    FROM matches
    WHERE matches.containment >= p_least
$$;


--
-- Name: list_deps(integer, bigint[]); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.list_deps(IN p_graph integer, IN p_changed bigint[])
    LANGUAGE plpgsql
    AS $$
BEGIN
    CREATE TEMP TABLE affected AS
    SELECT unnest(p_changed) AS node_id
    UNION
    SELECT lineage_store.walk(p_graph, p_changed, false);
    IF p_changed IS NULL THEN
        CALL lineage_store.clear_closure(p_graph);
    ELSE
        ANALYZE pg_temp.affected;
        CALL lineage_store.forget_closure(p_graph);
    END IF;

    CREATE TEMP TABLE dep AS
    WITH listed AS MATERIALIZED (
        SELECT edge.target_id AS node_id, array_agg(DISTINCT edge.source_id) AS source_ids
        FROM lineage_store.graph_edge AS edge
        WHERE edge.graph_id = p_graph AND p_changed IS NULL
        GROUP BY edge.target_id
        UNION ALL
        SELECT affected.node_id, (
            SELECT array_agg(DISTINCT edge.source_id) FROM lineage_store.graph_edge AS edge
            WHERE edge.graph_id = p_graph AND edge.target_id = affected.node_id
        )
        FROM pg_temp.affected
    ),
    sets AS (
        -- As text, because a bigint is folded to 32 bits before it is hashed, and would collide.
        SELECT hashtextextended(listed.source_ids::text, p_graph) AS dep_id,
               listed.source_ids, listed.node_id
        FROM listed
        WHERE listed.source_ids IS NOT NULL
    ),
    shared AS (
        SELECT sets.dep_id, min(sets.source_ids) AS source_ids, array_agg(sets.node_id) AS node_ids
        FROM sets
        GROUP BY sets.dep_id
    ),
    -- Nodes with the same direct sources as one that was not affected have its closure too.
    matched AS (
        SELECT shared.*, (
            SELECT twin.depc_id FROM lineage_store.closure_node AS twin
            WHERE twin.dep_id = shared.dep_id AND p_changed IS NOT NULL
            LIMIT 1
        ) AS depc_id
        FROM shared
    )
    SELECT (count(*) FILTER (WHERE matched.depc_id IS NULL) OVER so_far)::integer AS vertex,
           matched.*
    FROM matched
    WINDOW so_far AS (ROWS UNBOUNDED PRECEDING);

    WITH twins AS (
        DELETE FROM pg_temp.dep WHERE dep.depc_id IS NOT NULL RETURNING dep.*
    )
    INSERT INTO lineage_store.closure_node (node_id, dep_id, depc_id, graph_id)
    SELECT unnest(twins.node_ids), twins.dep_id, twins.depc_id, p_graph FROM twins;
    ANALYZE pg_temp.dep (vertex);
    DROP TABLE pg_temp.affected;
END
$$;


--
-- Name: local_step; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.local_step (
    unit_id integer NOT NULL,
    call_no integer,
    routine_id bigint,
    source_id bigint NOT NULL,
    target_id bigint NOT NULL,
    weight double precision NOT NULL,
    kind smallint NOT NULL,
    role smallint NOT NULL,
    inward boolean,
    expression text,
    statement_id bigint
);


--
-- Name: local_steps(integer[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.local_steps(p_units integer[]) RETURNS SETOF lineage_store.local_step
    LANGUAGE sql STABLE
    AS $$
    SELECT flow.unit_id, NULL::integer, NULL::bigint, flow.source_id, flow.target_id, flow.weight,
           flow.kind, flow.role, NULL::boolean, CASE WHEN flow.kind > 0 THEN expression.text END,
           mapping.statement_id
    FROM lineage_store.weighted_flows(p_units) AS flow
    JOIN lineage_store.expression
        ON (expression.unit_id, expression.no) = (flow.unit_id, flow.expression_no)
    JOIN lineage_store.mapping ON (mapping.unit_id, mapping.no) = (flow.unit_id, flow.mapping_no)
    WHERE flow.target_id < 0 AND expression.unit_id = ANY (p_units)
      AND EXISTS (  -- Spares the weighing where there is no local.
          SELECT FROM lineage_store.mapping
          WHERE mapping.unit_id = ANY (p_units) AND mapping.target_id < 0
      )
    UNION ALL
    SELECT filter.unit_id, NULL, NULL, filter.source_id, filter.target_id, filter.weight,
           0::smallint, 0::smallint, NULL, NULL, NULL
    FROM lineage_store.weighted_filters(p_units) AS filter
    WHERE filter.target_id < 0
    UNION ALL
    SELECT link.unit_id, link.call_no, link.routine_id,
           CASE WHEN link.inward THEN link.outer_id ELSE link.inner_id END,
           CASE WHEN link.inward THEN link.inner_id ELSE link.outer_id END,
           1, 0::smallint, 0::smallint, link.inward, NULL, NULL
    FROM lineage_store.call_link AS link
    WHERE link.unit_id = ANY (p_units)
$$;


--
-- Name: mark_stale(integer[]); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.mark_stale(IN p_units integer[])
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF to_regclass('pg_temp.stale') IS NULL THEN
        CREATE TEMP TABLE stale (what text, id bigint) ON COMMIT DROP;
    END IF;
    INSERT INTO pg_temp.stale (what, id)
    SELECT 'table', target_id FROM lineage_store.mapping
    WHERE unit_id = ANY (p_units) AND target_id > 0
    UNION ALL
    SELECT 'local', target_id FROM lineage_store.local_step WHERE unit_id = ANY (p_units);
END
$$;


--
-- Name: measure_offers(text, text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.measure_offers(p_indicator text, p_levels text[]) RETURNS TABLE(measure text, column_name text, table_name text, signature_id integer, keys bigint, lacks text[], obstacle text, caveats text[])
    LANGUAGE sql STABLE
    AS $$
    WITH asked AS (SELECT * FROM lineage_store.level WHERE level.name = ANY (p_levels)),
    holders AS (
        SELECT held.*, profiled.table_name, profiled.is_number,
               indicator.aggregate = 'sum' AS is_additive
        FROM lineage_store.inherited_measure AS held
        JOIN lineage_store.indicator ON indicator.name = held.indicator
        LEFT JOIN lineage_store.profiled_column AS profiled ON profiled.name = held.column_name
        WHERE held.indicator IN (
            SELECT unnest(formula.measures) FROM lineage_store.formula
            WHERE formula.indicator = p_indicator
        )
    )
    SELECT holders.indicator, holders.column_name, holders.table_name, signature.id,
           signature.keys, missing.levels,
           CASE WHEN holders.table_name IS NULL THEN 'is not in the profile'
                WHEN NOT holders.is_number THEN 'is not a number'
                WHEN missing.stuck IS NOT NULL THEN missing.stuck
                WHEN fit.levels IS NULL THEN 'has no ' || array_to_string(p_levels, ' or ')
                WHEN signature.id IS NULL
                    THEN 'has no profiled keys by ' || array_to_string(fit.levels, ', ')
                WHEN NOT holders.is_additive AND (fit.is_finer OR NOT signature.is_unique)
                    THEN format('is finer than %s, and %s is not additive',
                                array_to_string(fit.levels, ', '), holders.indicator)
           END,
           array_remove(ARRAY[
               CASE WHEN (holders.cut_by <@ fit.own_columns) IS NOT TRUE THEN holders.caveat END,
               CASE WHEN missing.levels IS NOT NULL THEN format(
                   '%s has no %s, so its values are repeated',
                   holders.table_name, array_to_string(missing.levels, ' or ')
               ) END,
               CASE WHEN signature.loses_rows AND fit.is_rolled
                   THEN format('some rows of %s cannot be rolled up', holders.table_name) END,
               CASE WHEN NOT signature.is_unique
                   THEN fit.strays || ' has values that are no members, perhaps subtotals' END,
               fit.rivals
           ], NULL)
    FROM holders
    CROSS JOIN LATERAL (
        SELECT array_agg(level.name ORDER BY level.id) FILTER (WHERE level.name = asked.name)
                   AS levels,
               array_agg(placed.column_name)
                   FILTER (WHERE placed.is_own AND level.place >= asked.place) AS own_columns,
               bool_or(level.place < asked.place) AS is_finer,
               bool_or(level.name = asked.name AND NOT placed.is_own) AS is_rolled,
               min(placed.column_name) FILTER (
                   WHERE placed.is_own AND placed.has_strays
                     AND (level.place >= asked.place) IS NOT TRUE
               ) AS strays,
               string_agg(
                   placed.column_name || ' is taken for ' || level.name || ', but ' || placed.rival
                   || ' fits too', '; ' ORDER BY level.id
               ) FILTER (WHERE level.name = asked.name) AS rivals
        FROM lineage_store.table_level AS placed
        JOIN lineage_store.level ON level.name = placed.level
        LEFT JOIN asked ON asked.dimension = level.dimension
        WHERE placed.table_name = holders.table_name
    ) AS fit
    CROSS JOIN LATERAL (
        SELECT array_agg(asked.name ORDER BY asked.id) AS levels,
               min(CASE WHEN finest.place < asked.place THEN format(
                            'is by %s, and no roll-up to %s is known', finest.name, asked.name)
                        WHEN finest.place > asked.place THEN format(
                            'is by %s, which is coarser than %s', finest.name, asked.name)
                   END) AS stuck
        FROM asked
        LEFT JOIN LATERAL (
            SELECT level.name, level.place
            FROM lineage_store.table_level AS placed
            JOIN lineage_store.level ON level.name = placed.level
            WHERE placed.table_name = holders.table_name AND level.dimension = asked.dimension
            ORDER BY level.place LIMIT 1
        ) AS finest ON true
        WHERE asked.name <> ALL (coalesce(fit.levels, '{}'))
    ) AS missing
    LEFT JOIN lineage_store.signature
        ON (signature.table_name, signature.levels) = (holders.table_name, fit.levels)
$$;


--
-- Name: near_names(text); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.near_names(p_name text) RETURNS SETOF text
    LANGUAGE sql STABLE
    AS $$
    WITH typed AS (
        SELECT string_to_array(p_name, '.') AS parts, ARRAY(
            SELECT DISTINCT substr('.' || p_name || '.', start, 2)
            FROM generate_series(1, least(length(p_name), 200) + 1) AS start
        ) AS pairs
    ),
    endings AS (
        SELECT node.name, '.' || array_to_string(
                   split.parts[cardinality(split.parts) - cardinality(typed.parts) + 1:], '.'
               ) || '.' AS ending
        FROM typed, lineage_store.node, string_to_array(node.name, '.') AS split (parts)
    ),
    scored AS (
        SELECT endings.name,
               2.0 * (SELECT count(*) FROM unnest(typed.pairs) AS pair
                      WHERE strpos(ending, pair) > 0)
                   / (cardinality(typed.pairs) + length(endings.ending) - 1) AS likeness
        FROM typed, endings
        WHERE abs(length(endings.ending) - 2 - length(p_name)) <= 2 + length(p_name) / 3
    )
    SELECT scored.name FROM scored WHERE likeness >= 0.5 ORDER BY likeness DESC, scored.name LIMIT 3
$$;


--
-- Name: one_way_subgraph(lineage_store.node, boolean, boolean, integer, double precision, text[], text[], boolean); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.one_way_subgraph(p_start lineage_store.node, p_upstream boolean, p_impact boolean, p_max_depth integer, p_min_weight double precision, p_patterns text[], p_kinds text[], p_semantic boolean) RETURNS TABLE(source_id bigint, target_id bigint, kind text, weight double precision, depth integer)
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    v_of_columns boolean := p_start.kind = 'column';
    v_hides boolean := coalesce(cardinality(p_patterns || p_kinds), 0) > 0;
    v_cut lineage_store.stretch[];
    v_ids bigint[] := ARRAY[p_start.id];
    v_seen bigint[] := v_ids;
    v_fresh lineage_store.stretch[];
    v_best lineage_store.stretch[];
    v_depth integer := 0;
BEGIN
    IF p_semantic AND v_of_columns THEN
        v_cut := ARRAY(
            SELECT (cut.near_id, cut.far_id, 'data', 0, false)::lineage_store.stretch
            FROM lineage_store.cut_edges(p_start.id, p_upstream, p_min_weight) AS cut
        );
    END IF;
    -- What decides the rows of a column's table reaches that column too.
    IF v_of_columns AND p_impact AND p_upstream THEN
        v_ids := v_ids || p_start.table_id;
        v_seen := v_ids;
    END IF;
    WHILE v_ids <> '{}' AND (v_depth < p_max_depth) IS NOT FALSE LOOP
        v_depth := v_depth + 1;
        v_fresh := ARRAY(
            SELECT (id, id, 'data', 1, true)::lineage_store.stretch FROM unnest(v_ids) AS id
        );
        v_best := '{}';
        LOOP
            WITH longer AS (
                SELECT way.near_id, edge.far_id, greatest(way.kind, edge.kind) AS kind,
                       max(lineage_store.weight_product(way.weight, edge.weight)) AS weight
                FROM unnest(v_fresh) AS way
                CROSS JOIN LATERAL
                    lineage_store.edges_at(way.far_id, p_upstream, p_impact, v_of_columns) AS edge
                WHERE way.is_hidden AND edge.far_id <> way.near_id
                  AND (v_cut IS NULL OR (way.far_id, edge.far_id) NOT IN (
                      SELECT near_id, far_id FROM unnest(v_cut)
                  ))
                GROUP BY 1, 2, 3
            ),
            best AS (
                SELECT DISTINCT ON (way.near_id, way.far_id, way.kind) way.*
                FROM (
                    SELECT *, false AS is_new FROM unnest(v_best)
                    UNION ALL
                    SELECT longer.*,
                           v_hides AND longer.far_id <> p_start.id
                               AND lineage_store.is_hidden(longer.far_id, p_patterns, p_kinds),
                           true
                    FROM longer WHERE longer.weight >= p_min_weight
                ) AS way
                ORDER BY way.near_id, way.far_id, way.kind, way.weight DESC, way.is_new
            )
            SELECT array_agg(entry) FILTER (WHERE best.is_new AND best.is_hidden), array_agg(entry)
            INTO v_fresh, v_best
            FROM best, LATERAL (
                SELECT (best.near_id, best.far_id, best.kind, best.weight, best.is_hidden)
                       ::lineage_store.stretch
            ) AS typed (entry);
            EXIT WHEN v_fresh IS NULL;
        END LOOP;

        RETURN QUERY
        SELECT CASE WHEN p_upstream THEN way.far_id ELSE way.near_id END,
               CASE WHEN p_upstream THEN way.near_id ELSE way.far_id END,
               way.kind, way.weight, v_depth
        FROM unnest(v_best) AS way
        WHERE NOT way.is_hidden;
        v_ids := ARRAY(
            SELECT way.far_id FROM unnest(v_best) AS way WHERE NOT way.is_hidden
            EXCEPT
            SELECT unnest(v_seen)
        );
        v_seen := v_seen || v_ids;
    END LOOP;
END
$$;


--
-- Name: parts_of(bigint); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.parts_of(p_node bigint) RETURNS SETOF lineage_store.node
    LANGUAGE sql STABLE
    AS $$
    WITH RECURSIVE part AS (
        SELECT * FROM lineage_store.node WHERE id = p_node
        UNION ALL  -- A parent's name is shorter than its child's, so there is no cycle.
        SELECT node.* FROM part JOIN lineage_store.node ON node.parent_id = part.id
    )
    SELECT * FROM part
$$;


--
-- Name: pool_samples(text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.pool_samples(p_levels text[]) RETURNS bigint[]
    LANGUAGE sql
    SET jit TO 'off'
    AS $$
    WITH sampled AS (
        SELECT signature.id, member.no, bit_xor(member.hash) AS hash,
               dense_rank() OVER (ORDER BY bit_xor(member.hash))::integer - 1 AS place
        FROM lineage_store.signature
        JOIN lineage_store.signature_sample AS sample ON sample.signature_id = signature.id
        CROSS JOIN unnest(sample.hashes) WITH ORDINALITY AS member (hash, no)
        WHERE signature.levels @> p_levels AND sample.level = ANY (p_levels)
        GROUP BY signature.id, member.no
    ),
    noted AS (
        INSERT INTO lineage_store.pooled_sample (signature_id, levels, places)
        SELECT id, p_levels, array_agg(place ORDER BY no) FROM sampled GROUP BY id
    )
    SELECT array_agg(DISTINCT hash ORDER BY hash) FROM sampled
$$;


--
-- Name: problem_key(text, text, text, text); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.problem_key(p_source text, p_file text, p_status text, p_sql text) RETURNS text
    LANGUAGE sql STABLE
    AS $$
    SELECT pg_catalog.encode(pg_catalog.sha256(pg_catalog.convert_to(
        pg_catalog.concat_ws(E'\n', p_source, p_file, p_status, p_sql), 'UTF8'
    )), 'hex')
$$;


--
-- Name: publish(integer[], integer, boolean); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.publish(IN p_units integer[], IN p_load integer, IN p_afresh boolean)
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_custom_plan'
    SET jit TO 'off'
    SET work_mem TO '128MB'
    SET default_statistics_target TO '10'
    SET random_page_cost TO '1.1'
    AS $$
DECLARE
    v_units integer[];
    v_tables bigint[];
    v_changed_columns bigint[];
    v_changed_tables bigint[];
BEGIN
    CALL lineage_store.refresh_statistics(
        'declaration', 'mapping', 'expression', 'flow', 'filter', 'call_link'
    );
    DELETE FROM lineage_store.local_step WHERE unit_id = ANY (p_units);
    INSERT INTO lineage_store.local_step SELECT * FROM lineage_store.local_steps(p_units);
    CALL lineage_store.mark_stale(p_units);
    ANALYZE pg_temp.stale;
    CALL lineage_store.publish_nodes(p_units);
    CALL lineage_store.refresh_statistics('node', 'local_step');
    RAISE DEBUG 'dwlineage: objects';

    v_units := ARRAY(
        SELECT unnest(p_units) UNION SELECT unnest(lineage_store.units_fed_by_locals())
    );
    CALL lineage_store.bypass_locals(v_units);
    CALL lineage_store.refresh_statistics('transformation', 'mapping_filter');
    RAISE DEBUG 'dwlineage: weights and locals';

    v_tables := ARRAY(
        SELECT id FROM pg_temp.stale WHERE what = 'table'
        UNION
        SELECT target_id FROM lineage_store.mapping WHERE unit_id = ANY (v_units) AND target_id > 0
    );
    CREATE TEMP TABLE pair AS SELECT * FROM lineage_store.rule_r1(v_tables);
    ANALYZE pg_temp.pair;
    v_changed_columns := lineage_store.publish_column_edges(v_tables, p_load);
    v_changed_tables := lineage_store.publish_table_edges(v_tables);
    -- Last, since the edges that went with these nodes needed their names and parents.
    DELETE FROM lineage_store.node
    WHERE node.id IN (
        SELECT stale.id FROM pg_temp.stale
        WHERE stale.what = 'node'
          AND NOT EXISTS (SELECT FROM lineage_store.declaration WHERE node_id = stale.id)
    );
    DROP TABLE pg_temp.stale, pg_temp.pair;
    CALL lineage_store.refresh_statistics('column_edge', 'past_edge', 'schema_edge');
    RAISE DEBUG 'dwlineage: rules R1 to R3';

    CALL lineage_store.publish_closures(v_changed_columns, v_changed_tables, p_afresh);
    RAISE DEBUG 'dwlineage: closure';

    CALL lineage_store.ensure_indexes();
    CALL lineage_store.refresh_statistics(
        'closure_node', 'closure_dep', 'closure_depc', 'graph', 'unit', 'statement', 'read', 'call',
        'access', 'local_feed'
    );
    RAISE DEBUG 'dwlineage: indexes';

    CALL lineage_store.publish_problems(p_load);
    CALL lineage_store.publish_shapes();
    CALL lineage_store.publish_schedule();
    RAISE DEBUG 'dwlineage: usage and schedule';
END
$$;


--
-- Name: publish_closures(bigint[], bigint[], boolean); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.publish_closures(IN p_columns bigint[], IN p_tables bigint[], IN p_afresh boolean)
    LANGUAGE plpgsql
    AS $$
DECLARE
    v_graph lineage_store.graph;
    v_changed bigint[];
BEGIN
    FOR v_graph IN SELECT * FROM lineage_store.graph ORDER BY id LOOP
        v_changed := CASE WHEN v_graph.id = 1 THEN p_columns ELSE p_tables END;
        IF p_afresh THEN
            CALL lineage_store.update_closure(v_graph.id, NULL);
        ELSIF NOT v_graph.is_closed THEN
            IF lineage_store.closure_budget() > v_graph.exceeded_budget
               OR lineage_store.edge_count(v_graph.id) <= 0.9 * v_graph.exceeding_edges THEN
                CALL lineage_store.update_closure(v_graph.id, NULL);
            END IF;
        ELSIF v_changed <> '{}' THEN
            -- Past a third of the nodes, starting over is quicker than finding what lies below.
            IF NOT EXISTS (
                SELECT FROM lineage_store.closure_node WHERE graph_id = v_graph.id
                OFFSET 3 * cardinality(v_changed)
            ) THEN
                v_changed := NULL;
            END IF;
            CALL lineage_store.update_closure(v_graph.id, v_changed);
        END IF;
    END LOOP;
    FOR v_graph IN SELECT * FROM lineage_store.graph WHERE id IN (1, 2) AND NOT is_closed LOOP
        CALL lineage_store.stand_in_closure(v_graph.id);
    END LOOP;
END
$$;


--
-- Name: publish_column_edges(bigint[], integer); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.publish_column_edges(p_tables bigint[], p_load integer) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$
DECLARE
    v_changed bigint[];
BEGIN
    CREATE TEMP TABLE difference AS
    SELECT source_id, target_id, old.weight AS old_weight, new.weight, new.mappings
    FROM (
        SELECT edge.*
        FROM unnest(p_tables) AS chosen (id)
        JOIN lineage_store.node AS target ON target.table_id = chosen.id
        JOIN lineage_store.column_edge AS edge ON edge.target_id = target.id
    ) AS old
    FULL JOIN (SELECT * FROM pg_temp.pair WHERE joins_columns) AS new USING (source_id, target_id)
    WHERE (old.weight, old.mappings) IS DISTINCT FROM (new.weight, new.mappings);
    ANALYZE pg_temp.difference;

    UPDATE lineage_store.column_edge AS edge SET mappings = difference.mappings
    FROM pg_temp.difference
    WHERE (edge.source_id, edge.target_id) = (difference.source_id, difference.target_id)
      AND difference.weight = difference.old_weight;

    WITH ended AS (
        DELETE FROM lineage_store.column_edge AS edge
        USING pg_temp.difference
        WHERE (edge.source_id, edge.target_id) = (difference.source_id, difference.target_id)
          AND difference.old_weight IS NOT NULL
          AND difference.weight IS DISTINCT FROM difference.old_weight
        RETURNING edge.*, difference.weight IS NULL AS was_removed
    )
    INSERT INTO lineage_store.past_edge
        (source, target, weight, old_weight, since_load, until_load, was_removed)
    SELECT source.name, target.name, ended.weight, ended.old_weight, ended.since_load, p_load,
           ended.was_removed
    FROM ended
    JOIN lineage_store.node AS source ON source.id = ended.source_id
    JOIN lineage_store.node AS target ON target.id = ended.target_id;

    INSERT INTO lineage_store.column_edge
        (source_id, target_id, weight, old_weight, mappings, since_load)
    SELECT source_id, target_id, weight, old_weight, mappings, p_load
    FROM pg_temp.difference
    WHERE weight IS NOT NULL AND weight IS DISTINCT FROM old_weight;

    v_changed := ARRAY(
        SELECT target_id FROM pg_temp.difference WHERE weight IS NULL OR old_weight IS NULL
    );
    DROP TABLE pg_temp.difference;
    RETURN v_changed;
END
$$;


--
-- Name: publish_nodes(integer[]); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.publish_nodes(IN p_units integer[])
    LANGUAGE plpgsql
    AS $$
DECLARE
    v_is_all boolean := NOT EXISTS (SELECT FROM lineage_store.unit WHERE id <> ALL (p_units));
BEGIN
    MERGE INTO lineage_store.node
    USING (
        SELECT DISTINCT ON (said.node_id) said.*,
               CASE WHEN said.kind = 'column' THEN said.parent_id
                    WHEN said.kind IN ('table', 'view', 'report', 'file')
                        THEN said.node_id END AS table_id
        FROM lineage_store.declaration AS said
        WHERE v_is_all OR said.node_id = ANY (ARRAY(
            SELECT id FROM pg_temp.stale WHERE what = 'node'
            UNION ALL
            SELECT node_id FROM lineage_store.declaration WHERE unit_id = ANY (p_units)
        ))
        ORDER BY said.node_id, said.precedence DESC, said.file COLLATE "C", said.line, said.kind,
                 said.data_type, said.parent_id
    ) AS best ON best.node_id = node.id
    WHEN NOT MATCHED THEN
        INSERT (id, parent_id, table_id, line, deduced, name, kind, data_type, file)
        VALUES (best.node_id, best.parent_id, best.table_id, best.line, best.deduced, best.name,
                best.kind, best.data_type, best.file)
    WHEN MATCHED AND (node.parent_id, node.line, node.deduced, node.kind, node.data_type, node.file)
        IS DISTINCT FROM
        (best.parent_id, best.line, best.deduced, best.kind, best.data_type, best.file)
    THEN
        UPDATE SET parent_id = best.parent_id, table_id = best.table_id, line = best.line,
                   deduced = best.deduced, kind = best.kind, data_type = best.data_type,
                   file = best.file;
END
$$;


--
-- Name: publish_problems(integer); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.publish_problems(IN p_load integer)
    LANGUAGE sql
    AS $$
    WITH present AS (
        SELECT DISTINCT lineage_store.problem_key(
            source.name, statement.file, statement.status, statement.sql
        ) AS key
        FROM lineage_store.statement
        JOIN lineage_store.unit ON unit.id = statement.unit_id
        JOIN lineage_store.source ON source.id = unit.source_id
        WHERE statement.error IS NOT NULL
    ),
    mended AS (DELETE FROM lineage_store.known_problem WHERE key NOT IN (SELECT key FROM present))
    INSERT INTO lineage_store.known_problem (key, since_load)
    SELECT key, p_load FROM present
    ON CONFLICT (key) DO NOTHING;
$$;


--
-- Name: publish_schedule(); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.publish_schedule()
    LANGUAGE plpgsql
    SET jit TO 'off'
    SET work_mem TO '128MB'
    SET enable_nestloop TO 'off'
    AS $$
BEGIN
    DELETE FROM lineage_store.job_touch;
    IF NOT EXISTS (SELECT FROM lineage_store.job_run) THEN
        RETURN;
    END IF;
    -- The scheduler's path and the source's may each have more folders than the other.
    WITH actor AS MATERIALIZED (
        SELECT id, lower(name) AS name, regexp_replace(lower(name), '^.*[./]', '') AS ending,
               regexp_replace(lower(name), '^.*/', '') AS file_name
        FROM lineage_store.node WHERE kind IN ('routine', 'script', 'job', 'query') AND NOT deduced
    ),
    known AS (
        SELECT actor.id, actor.name, key
        FROM actor, LATERAL (VALUES (ending), (file_name)) AS keys (key)
    ),
    asked AS (
        SELECT DISTINCT name, lower(translate(name, '\"`[]', '/')) AS plain
        FROM lineage_store.job_run WHERE name IS NOT NULL
    ),
    fitting AS (
        SELECT DISTINCT asked.name, known.id, dense_rank() OVER (
            PARTITION BY asked.name
            ORDER BY known.name <> asked.plain,
                     greatest(-length(known.name), -length(asked.plain))
        ) AS place
        FROM asked
        CROSS JOIN unnest(ARRAY[
            regexp_replace(asked.plain, '^.*/', ''), regexp_replace(asked.plain, '^.*[./]', '')
        ]) AS key
        JOIN known USING (key)
        WHERE right('/' || known.name, length(asked.plain) + 1)
                  IN ('/' || asked.plain, '.' || asked.plain)
           OR right(asked.plain, length(known.name) + 1) IN ('/' || known.name, '.' || known.name)
    ),
    found AS (SELECT name, array_agg(id) AS ids FROM fitting WHERE place = 1 GROUP BY name)
    UPDATE lineage_store.job_run SET actor_ids = coalesce(found.ids, '{}')
    FROM asked LEFT JOIN found USING (name) WHERE asked.name = job_run.name;

    INSERT INTO lineage_store.job_touch (job, node_id, writes)
    WITH RECURSIVE live AS MATERIALIZED (SELECT id FROM lineage_store.live_view),
    touch (job, node_id, writes) AS (
        SELECT run.job, access.object_id, access.mode <> 'read'
        FROM lineage_store.job_run AS run
        CROSS JOIN unnest(run.actor_ids) AS actor (id)
        JOIN lineage_store.actor_accesses(
            ARRAY(SELECT DISTINCT unnest(actor_ids) FROM lineage_store.job_run)
        ) AS access ON access.actor_id = actor.id
        UNION
        SELECT run.job, node.id, touch.mode <> 'read'
        FROM lineage_store.job_run AS run
        JOIN lineage_store.shape_touch AS touch USING (shape_id)
        JOIN lineage_store.node ON node.id = touch.node_id AND node.kind <> 'column'
        UNION  -- Discarding rows already seen is what ends a cycle.
        -- A view is read through, and a materialized one is when it is refreshed.
        SELECT touch.job, edge.source_id, false
        FROM touch
        JOIN lineage_store.node ON node.id = touch.node_id AND node.kind = 'view'
        JOIN lineage_store.table_edge AS edge ON edge.target_id = touch.node_id
        WHERE touch.writes OR touch.node_id IN (SELECT id FROM live)
    )
    SELECT job, node_id, writes FROM touch;
    ANALYZE lineage_store.job_touch, lineage_store.job_wait, lineage_store.job;
END
$$;


--
-- Name: publish_schema_edges(bigint[]); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.publish_schema_edges(IN p_schemas bigint[])
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: publish_shapes(); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.publish_shapes()
    LANGUAGE plpgsql
    SET jit TO 'off'
    SET work_mem TO '128MB'
    AS $$
BEGIN
    DELETE FROM lineage_store.shape WHERE id NOT IN (
        SELECT shape_id FROM lineage_store.shape_count
        UNION
        SELECT shape_id FROM lineage_store.job_run WHERE shape_id IS NOT NULL
    );
    DELETE FROM lineage_store.shape_touch;
    IF NOT EXISTS (SELECT FROM lineage_store.shape) THEN
        RETURN;
    END IF;
    INSERT INTO lineage_store.shape_touch (shape_id, node_id, mode, feeds_id)
    SELECT shape_id, node_id, mode, feeds_id FROM lineage_store.shape_use WHERE mode <> 'call'
    UNION
    SELECT use.shape_id, touch.node_id, touch.mode,
           CASE WHEN touch.only_feeds THEN 0 ELSE use.feeds_id END
    FROM lineage_store.shape_use AS use
    JOIN lineage_store.routine_touches(
        ARRAY(SELECT DISTINCT node_id FROM lineage_store.shape_use WHERE mode = 'call')
    ) AS touch ON touch.routine_id = use.node_id
    WHERE use.mode = 'call';
    ANALYZE lineage_store.shape_touch, lineage_store.shape_count, lineage_store.reader;
END
$$;


--
-- Name: publish_table_edges(bigint[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.publish_table_edges(p_tables bigint[]) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$
DECLARE
    v_changed bigint[];
    v_schemas bigint[];
BEGIN
    CREATE TEMP TABLE difference AS
    SELECT source_id, target_id, kind, old.weight AS old_weight, new.weight
    FROM (
        SELECT edge.*
        FROM unnest(p_tables) AS chosen (id)
        JOIN lineage_store.table_edge AS edge ON edge.target_id = chosen.id
    ) AS old
    FULL JOIN (
        SELECT edge.*, 'data' AS kind FROM lineage_store.rule_r3_tables() AS edge
        UNION ALL
        SELECT edge.*, 'filter' FROM lineage_store.rule_r2(p_tables) AS edge
    ) AS new USING (source_id, target_id, kind)
    WHERE old.weight IS DISTINCT FROM new.weight;
    ANALYZE pg_temp.difference;

    MERGE INTO lineage_store.table_edge AS edge
    USING pg_temp.difference AS new
        ON (edge.source_id, edge.target_id, edge.kind) = (new.source_id, new.target_id, new.kind)
    WHEN MATCHED AND new.weight IS NULL THEN DELETE
    WHEN MATCHED THEN UPDATE SET weight = new.weight
    WHEN NOT MATCHED THEN
        INSERT (source_id, target_id, weight, kind)
        VALUES (new.source_id, new.target_id, new.weight, new.kind);
    CALL lineage_store.refresh_statistics('table_edge');

    v_schemas := ARRAY(
        SELECT DISTINCT target.parent_id FROM lineage_store.node AS target
        WHERE target.id IN (SELECT target_id FROM pg_temp.difference)
    );
    CALL lineage_store.publish_schema_edges(v_schemas);

    v_changed := ARRAY(
        SELECT DISTINCT target_id FROM pg_temp.difference WHERE weight IS NULL OR old_weight IS NULL
    );
    DROP TABLE pg_temp.difference;
    RETURN v_changed;
END
$$;


--
-- Name: reach(integer, bigint[], boolean); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.reach(p_graph integer, p_nodes bigint[], p_upstream boolean) RETURNS bigint[]
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM lineage_store.graph WHERE id = p_graph AND is_closed) THEN
        RETURN ARRAY(SELECT lineage_store.walk(p_graph, p_nodes, p_upstream));
    ELSIF p_upstream THEN
        RETURN ARRAY(
            SELECT DISTINCT dep.node_id
            FROM lineage_store.closure_dep AS dep
            WHERE dep.dep_id = ANY (ARRAY(
                SELECT unnest(depc.dep_ids)
                FROM lineage_store.closure_depc AS depc
                WHERE depc.depc_id = ANY (ARRAY(
                    SELECT node.depc_id FROM lineage_store.closure_node AS node
                    WHERE node.node_id = ANY (p_nodes) AND node.graph_id = p_graph
                ))
            ))
        );
    END IF;
    RETURN ARRAY(
        SELECT node.node_id
        FROM lineage_store.closure_node AS node
        WHERE node.depc_id = ANY (ARRAY(
            SELECT depc.depc_id
            FROM lineage_store.closure_dep AS dep
            JOIN lineage_store.closure_depc AS depc ON depc.dep_ids @> ARRAY[dep.dep_id]
            WHERE dep.node_id = ANY (p_nodes) AND dep.graph_id = p_graph
        ))
    );
END
$$;


--
-- Name: refresh_statistics(text[]); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.refresh_statistics(VARIADIC p_tables text[])
    LANGUAGE plpgsql
    SET default_statistics_target TO '10'
    AS $$
DECLARE
    v_table regclass;
BEGIN
    FOR v_table IN
        SELECT class.oid
        FROM pg_catalog.pg_class AS class
        WHERE class.relnamespace = 'lineage_store'::regnamespace
          AND class.relname = ANY (p_tables::name[])
          AND (NOT current_setting('track_counts')::boolean
               OR pg_stat_get_xact_tuples_inserted(class.oid)
                  + pg_stat_get_xact_tuples_deleted(class.oid) > class.reltuples / 10)
    LOOP
        EXECUTE format('ANALYZE %s', v_table);
    END LOOP;
END
$$;


--
-- Name: related(text, text, boolean); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.related(p_name text, p_graph text, p_upstream boolean) RETURNS bigint[]
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    v_node lineage_store.node := lineage_store.find_node(p_name);
    v_impact boolean := p_graph = 'impact';
BEGIN
    PERFORM lineage_store.check_choice('graph', p_graph, 'lineage', 'impact');
    RETURN array_remove(
        CASE
            WHEN v_node.kind = 'column' AND v_impact
                THEN lineage_store.column_impact(v_node, p_upstream)
            ELSE lineage_store.reach(
                CASE v_node.kind WHEN 'column' THEN 1 WHEN 'schema' THEN 4 ELSE 2 END
                    + v_impact::integer,
                ARRAY[v_node.id],
                p_upstream
            )
        END,
        v_node.id
    );
END
$$;


--
-- Name: retire_units(integer[]); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.retire_units(IN p_units integer[])
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_custom_plan'
    AS $$
BEGIN
    CALL lineage_store.mark_stale(p_units);
    WITH withdrawn AS (
        DELETE FROM lineage_store.declaration WHERE unit_id = ANY (p_units) RETURNING node_id
    )
    INSERT INTO pg_temp.stale (what, id) SELECT 'node', withdrawn.node_id FROM withdrawn;
    DELETE FROM lineage_store.statement WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.mapping WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.expression WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.flow WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.filter WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.condition WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.call_link WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.routine_result WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.read WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.call WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.access WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.dropped WHERE unit_id = ANY (p_units);
    DELETE FROM lineage_store.connection WHERE unit_id = ANY (p_units);
END
$$;


--
-- Name: routine_touches(bigint[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.routine_touches(p_routines bigint[]) RETURNS TABLE(routine_id bigint, node_id bigint, mode text, only_feeds boolean)
    LANGUAGE sql STABLE
    AS $$
    WITH RECURSIVE access AS MATERIALIZED (
        SELECT * FROM lineage_store.actor_accesses(p_routines)
    ),
    given (actor_id, node_id) AS (
        SELECT routine_id, local_id FROM lineage_store.routine_result
        WHERE routine_id = ANY (p_routines)
        UNION  -- Discarding pairs already seen is what ends a cycle.
        SELECT given.actor_id, step.source_id
        FROM given JOIN lineage_store.local_step AS step ON step.target_id = given.node_id
        WHERE step.inward IS NOT TRUE
    ),
    feeding (actor_id, table_id) AS (
        (
            SELECT actor_id, object_id FROM access WHERE mode <> 'read'
            UNION
            SELECT access.actor_id, edge.source_id
            FROM access JOIN lineage_store.table_edge AS edge ON edge.target_id = access.object_id
            WHERE access.mode <> 'read'
        )
        EXCEPT
        SELECT given.actor_id, node.table_id
        FROM given JOIN lineage_store.node ON node.id = given.node_id
    ),
    touched (actor_id, node_id, mode) AS (
        SELECT actor_id, object_id, mode FROM access
        UNION
        SELECT access.actor_id, read.source_id, 'read'
        FROM access JOIN lineage_store.read USING (statement_id)
    )
    SELECT touched.actor_id, touched.node_id,
           CASE WHEN node.kind = 'file' THEN 'read' ELSE touched.mode END,
           feeding.table_id IS NOT NULL AND (node.kind <> 'file' OR touched.mode = 'read')
    FROM touched
    JOIN lineage_store.node ON node.id = touched.node_id
    LEFT JOIN feeding ON (feeding.actor_id, feeding.table_id) = (touched.actor_id, node.table_id)
$$;


--
-- Name: row_copies(lineage_store.transformation); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.row_copies(p_way lineage_store.transformation) RETURNS TABLE(source_id bigint, target_id bigint)
    LANGUAGE sql STABLE
    AS $$
    SELECT copy.source_id, copy.target_id
    FROM lineage_store.mapping
    JOIN lineage_store.transformation AS copy
        ON (copy.unit_id, copy.mapping_no) = (mapping.unit_id, mapping.no)
    JOIN lineage_store.node AS copied ON copied.id = copy.source_id
    JOIN lineage_store.node AS source ON source.id = p_way.source_id
    WHERE (mapping.unit_id, mapping.no) = (p_way.unit_id, p_way.mapping_no)
      AND mapping.keeps_rows_together AND p_way.kind <> 3
      AND copy.kind = 0 AND copied.table_id = source.table_id
$$;


--
-- Name: rule_r1(bigint[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.rule_r1(p_tables bigint[]) RETURNS TABLE(source_id bigint, target_id bigint, source_table bigint, target_table bigint, weight double precision, mappings integer, joins_columns boolean)
    LANGUAGE sql STABLE
    AS $$
    SELECT pair.source_id, pair.target_id, source.table_id, pair.table_id, pair.weight,
           pair.mappings, source.table_id <> pair.source_id AND pair.table_id <> pair.target_id
    FROM (
        SELECT way.source_id, way.target_id, min(mapping.target_id) AS table_id,
               max(way.weight) AS weight, count(*)::integer AS mappings
        FROM unnest(p_tables) AS chosen (id)
        JOIN lineage_store.mapping ON mapping.target_id = chosen.id
        JOIN lineage_store.transformation AS way
            ON (way.unit_id, way.mapping_no) = (mapping.unit_id, mapping.no)
        WHERE way.source_id <> way.target_id
        GROUP BY way.target_id, way.source_id
    ) AS pair
    JOIN lineage_store.node AS source ON source.id = pair.source_id
$$;


--
-- Name: rule_r2(bigint[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.rule_r2(p_tables bigint[]) RETURNS TABLE(source_id bigint, target_id bigint, weight double precision)
    LANGUAGE sql STABLE
    AS $$
    WITH largest_wt AS (
        SELECT mapping.unit_id, mapping.no AS mapping_no,
               CASE WHEN mapping.deletes THEN 1 ELSE coalesce(max(way.weight), 0) END AS weight
        FROM unnest(p_tables) AS chosen (id)
        JOIN lineage_store.mapping ON mapping.target_id = chosen.id
        LEFT JOIN lineage_store.transformation AS way
            ON (way.unit_id, way.mapping_no) = (mapping.unit_id, mapping.no)
        GROUP BY mapping.unit_id, mapping.no
    )
    SELECT source.table_id, filter.target_id, max((filter.weight + largest_wt.weight) / 2)
    FROM largest_wt
    JOIN lineage_store.mapping_filter AS filter USING (unit_id, mapping_no)
    JOIN lineage_store.node AS source ON source.id = filter.source_id
    WHERE source.table_id <> filter.target_id
    GROUP BY source.table_id, filter.target_id
$$;


--
-- Name: rule_r3_schemas(bigint[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.rule_r3_schemas(p_schemas bigint[]) RETURNS TABLE(source_id bigint, target_id bigint, weight double precision, kind text)
    LANGUAGE sql STABLE
    AS $$
    SELECT source.parent_id, target.parent_id,
           avg(lineage_store.exact_weight(edge.weight))::double precision / 1e12, edge.kind
    FROM lineage_store.table_edge AS edge
    JOIN lineage_store.node AS source ON source.id = edge.source_id
    JOIN lineage_store.node AS target ON target.id = edge.target_id
    WHERE target.parent_id = ANY (p_schemas) AND source.parent_id <> target.parent_id
    GROUP BY source.parent_id, target.parent_id, edge.kind
$$;


--
-- Name: rule_r3_tables(); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.rule_r3_tables() RETURNS TABLE(source_id bigint, target_id bigint, weight double precision)
    LANGUAGE sql STABLE
    AS $$
    SELECT pair.source_table, pair.target_table,
           avg(lineage_store.exact_weight(pair.weight))::double precision / 1e12
    FROM pg_temp.pair
    WHERE pair.source_table <> pair.target_table
    GROUP BY pair.source_table, pair.target_table
$$;


--
-- Name: sample_found(integer, integer); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.sample_found(p_sampled integer, p_other integer) RETURNS bit varying
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    v_held bytea;
    v_places integer[];
BEGIN
    -- The concatenation unpacks the value once, which get_bit would do for each bit.
    SELECT other.held || ''::bytea, sample.places INTO v_held, v_places
    FROM lineage_store.signature AS other
    JOIN lineage_store.pooled_sample AS sample USING (levels)
    WHERE other.id = p_other AND sample.signature_id = p_sampled;
    RETURN array_to_string(ARRAY(SELECT get_bit(v_held, unnest(v_places))), '')::varbit;
END
$$;


--
-- Name: formula; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.formula (
    indicator text NOT NULL,
    no integer NOT NULL,
    text text NOT NULL,
    template text NOT NULL,
    measures text[] NOT NULL,
    CONSTRAINT formula_measures_check CHECK ((measures <> '{}'::text[]))
);


--
-- Name: solution_query(lineage_store.formula, text[], text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.solution_query(p_formula lineage_store.formula, p_columns text[], p_levels text[]) RETURNS text
    LANGUAGE sql STABLE
    AS $$
    WITH asked AS (
        SELECT level.name, level.place, 'key' || level.place AS key,
               -- The dimension is named only where the level's own name would stand twice.
               CASE WHEN short = p_formula.indicator OR count(*) OVER (PARTITION BY short) > 1
                    THEN replace(level.name, '.', '_') ELSE short END AS title
        FROM unnest(p_levels) WITH ORDINALITY AS level (name, place)
        CROSS JOIN split_part(level.name, '.', 2) AS short
    ),
    measures AS (
        SELECT part.place, profiled.table_name,
               -- What is not additive has one row per key, whose sum is itself.
               format('sum(fact.%s::numeric) AS measure%s', profiled.sql_name, part.place) AS total
        FROM unnest(p_columns) WITH ORDINALITY AS part (column_name, place)
        JOIN lineage_store.profiled_column AS profiled ON profiled.name = part.column_name
    ),
    sources AS (
        SELECT profiled.name, keyed.keys,
               row_number() OVER (ORDER BY keyed.levels DESC, profiled.name) AS no,
               format(
                   E'    SELECT %s,\n           %s\n    FROM %s AS fact%s\n    GROUP BY %s',
                   keyed.selected,
                   (SELECT string_agg(total, E',\n           ' ORDER BY place) FROM measures
                    WHERE measures.table_name = profiled.name),
                   profiled.sql_name,
                   (SELECT string_agg(E'\n    ' || step.text, '' ORDER BY placed.level, step.no)
                    FROM lineage_store.table_level AS placed
                    CROSS JOIN unnest(placed.joins) WITH ORDINALITY AS step (text, no)
                    WHERE placed.table_name = profiled.name AND placed.level = ANY (p_levels)),
                   (SELECT string_agg((2 * no - 1)::text, ', ')
                    FROM generate_series(1, keyed.levels) AS no)
               ) AS body
        FROM lineage_store.profiled_table AS profiled
        CROSS JOIN LATERAL (
            SELECT count(*) AS levels, string_agg(asked.key, ', ' ORDER BY asked.place) AS keys,
                   string_agg(
                       format(E'%s AS %s,\n           min(%s) AS label%s',
                              placed.key_sql, asked.key, placed.label_sql, asked.place),
                       E',\n           ' ORDER BY asked.place
                   ) AS selected
            FROM asked JOIN lineage_store.table_level AS placed ON placed.level = asked.name
            WHERE placed.table_name = profiled.name
        ) AS keyed
        WHERE profiled.name IN (SELECT table_name FROM measures)
    )
    SELECT format(
        E'WITH %s\nSELECT %s,\n       %s AS %I\nFROM t1%s\nWHERE %s\nORDER BY %s',
        (SELECT string_agg(format(E't%s AS (\n%s\n)', no, body), ', ' ORDER BY no) FROM sources),
        string_agg(format('t1.label%s AS %I', asked.place, asked.title), ', ' ORDER BY asked.place),
        format(p_formula.template, VARIADIC ARRAY(
            SELECT format('t%s.measure%s', sources.no, measures.place)
            FROM measures JOIN sources ON sources.name = measures.table_name
            ORDER BY measures.place
        )),
        p_formula.indicator,
        (SELECT string_agg(format(E'\nJOIN t%s USING (%s)', no, keys), '' ORDER BY no)
         FROM sources WHERE no > 1),
        string_agg(format('t1.%s IS NOT NULL', asked.key), ' AND ' ORDER BY asked.place),
        string_agg('t1.' || asked.key, ', ' ORDER BY asked.place)
    )
    FROM asked
$$;


--
-- Name: solutions(text, text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.solutions(p_indicator text, p_levels text[]) RETURNS TABLE(formula_no integer, columns text[], tables text[], joinability double precision, keys bigint, caveats text[])
    LANGUAGE sql STABLE
    AS $$
    WITH RECURSIVE offers AS MATERIALIZED (
        SELECT * FROM lineage_store.measure_offers(p_indicator, p_levels) WHERE obstacle IS NULL
    ),
    parts AS (
        SELECT formula.no, part.place, cardinality(formula.measures) AS places, offers.*,
               count(*) OVER (PARTITION BY formula.no, offers.table_name) AS from_same_table
        FROM lineage_store.formula
        CROSS JOIN unnest(formula.measures) WITH ORDINALITY AS part (measure, place)
        JOIN offers USING (measure)
        WHERE formula.indicator = p_indicator
          AND formula.measures <@ ARRAY(SELECT measure FROM offers)
    ),
    shortlist AS (
        SELECT * FROM (
            SELECT parts.*, row_number() OVER (
                PARTITION BY no, place
                ORDER BY cardinality(caveats), from_same_table DESC, keys DESC, column_name
            ) AS rank
            FROM parts
        ) AS ranked
        -- So that a formula has at most about a thousand combinations.
        WHERE rank <= 1025 ^ (1.0 / places)
    ),
    picks (no, place, places, columns, signatures, caveats) AS (
        SELECT no, place, places, ARRAY[column_name], ARRAY[signature_id], caveats
        FROM shortlist WHERE place = 1
        UNION ALL  -- Each round takes the formula's next measure, so it ends.
        SELECT picks.no, next.place, picks.places, picks.columns || next.column_name,
               array_remove(picks.signatures, next.signature_id) || next.signature_id,
               picks.caveats || next.caveats
        FROM picks JOIN shortlist AS next ON (next.no, next.place) = (picks.no, picks.place + 1)
    ),
    sets AS (
        SELECT DISTINCT ON (picks.no, members.ids) picks.no, picks.columns, picks.caveats, members.*
        FROM picks
        CROSS JOIN LATERAL (
            SELECT array_agg(id ORDER BY id) AS ids,
                   array_agg(table_name::text ORDER BY table_name) AS tables,
                   (array_agg(id ORDER BY keys, table_name) FILTER (WHERE levels @> p_levels))[1]
                       AS smallest_id,
                   min(keys) FILTER (WHERE levels @> p_levels) AS keys
            FROM lineage_store.signature WHERE id = ANY (picks.signatures)
        ) AS members
        WHERE picks.place = picks.places AND members.smallest_id IS NOT NULL
        ORDER BY picks.no, members.ids, cardinality(picks.caveats), picks.columns
    ),
    needed AS (
        SELECT * FROM sets
        WHERE NOT EXISTS (
            SELECT FROM sets AS fewer
            WHERE fewer.no = sets.no AND fewer.ids <@ sets.ids AND fewer.ids <> sets.ids
              AND fewer.caveats <@ sets.caveats
        )
    ),
    found AS MATERIALIZED (
        SELECT pair.*, lineage_store.sample_found(pair.smallest_id, pair.id) AS bits
        FROM (SELECT DISTINCT smallest_id, unnest(ids) AS id FROM needed) AS pair
        WHERE pair.id <> pair.smallest_id
    ),
    joined AS (
        SELECT member.ids, bit_and(found.bits) AS bits
        FROM (SELECT DISTINCT ids, smallest_id, unnest(ids) AS id FROM needed) AS member
        JOIN found USING (smallest_id, id)
        GROUP BY member.ids
    )
    SELECT needed.no, needed.columns, needed.tables,
           coalesce(bit_count(joined.bits)::double precision / length(joined.bits), 1), needed.keys,
           ARRAY(
               SELECT DISTINCT caveat
               FROM unnest(needed.caveats || lineage_store.uneven_sums(needed.tables, p_levels))
                   AS caveat
               WHERE caveat IS NOT NULL ORDER BY caveat
           )
    FROM needed
    LEFT JOIN joined USING (ids)
$$;


--
-- Name: source_conditions(lineage_store.transformation); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.source_conditions(p_way lineage_store.transformation) RETURNS SETOF lineage_store.condition
    LANGUAGE sql STABLE
    AS $$
    SELECT condition.*
    FROM lineage_store.condition
    JOIN lineage_store.node AS tested ON tested.id = condition.column_id
    JOIN lineage_store.node AS source ON source.id = p_way.source_id
    WHERE (condition.unit_id, condition.mapping_no) = (p_way.unit_id, p_way.mapping_no)
      AND condition.use = 'read'
      AND CASE WHEN condition.source_id IS NULL THEN tested.table_id = source.table_id
               ELSE (condition.source_id, condition.target_id)
                    = (p_way.source_id, p_way.target_id) END
$$;


--
-- Name: spare_indexes(bigint); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.spare_indexes(p_code_bytes bigint) RETURNS SETOF text
    LANGUAGE sql
    AS $$
    SELECT class.relname::text
    FROM pg_catalog.pg_class AS class
    JOIN pg_catalog.pg_index AS built ON built.indexrelid = class.oid
    WHERE class.relnamespace = 'lineage_store'::regnamespace
      AND (class.relname LIKE 'abandoned\_%'
           OR class.relname::text IN (SELECT name FROM lineage_store.bulk_index)
              AND p_code_bytes > 500000
              AND pg_relation_size('lineage_store.node') < 1000000
              AND pg_relation_size('lineage_store.transformation') < 1000000)
      AND built.indrelid NOT IN (
          SELECT held.relation FROM pg_catalog.pg_locks AS held WHERE held.relation IS NOT NULL
      )
$$;


--
-- Name: spread_origins(integer); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.spread_origins(IN p_first_round integer)
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    AS $$
DECLARE
    v_round integer := p_first_round;
BEGIN
    LOOP
        -- A value that leaves a routine by the parameter it came in by has passed through the call.
        WITH through_calls AS (
            INSERT INTO pg_temp.step AS step (source_id, target_id, weight, kind, role, expression)
            SELECT DISTINCT ON (argument.source_id, exit.target_id)
                   argument.source_id, exit.target_id,
                   origin.weight, origin.kind, origin.role, origin.via
            FROM pg_temp.origin
            JOIN pg_temp.step AS exit ON exit.source_id = origin.local_id
            JOIN pg_temp.argument
                ON (argument.unit_id, argument.call_no, argument.parameter_id)
                 = (exit.unit_id, exit.call_no, origin.source_id)
            WHERE origin.round = v_round AND origin.routine_id IS NOT NULL
              AND origin.routine_id = exit.routine_id
            ORDER BY argument.source_id, exit.target_id,
                     origin.weight DESC, origin.role, origin.kind, origin.via
            ON CONFLICT (source_id, target_id) DO UPDATE
                SET (weight, kind, role, expression)
                  = (excluded.weight, excluded.kind, excluded.role, excluded.expression)
                WHERE excluded.weight > step.weight
            RETURNING step.source_id
        )
        UPDATE pg_temp.origin SET round = v_round
        WHERE origin.local_id IN (SELECT through_calls.source_id FROM through_calls);

        INSERT INTO pg_temp.origin AS held
            (local_id, source_id, routine_id, weight, kind, role, via, read_by, round)
        SELECT DISTINCT ON (local_id, source_id) way.*, v_round + 1
        FROM (
            SELECT step.target_id AS local_id, origin.source_id, origin.routine_id,
                   lineage_store.weight_product(origin.weight, step.weight) AS weight,
                   greatest(origin.kind, step.kind) AS kind,
                   CASE WHEN step.role > 0 THEN step.role ELSE origin.role END AS role,
                   coalesce(step.expression, origin.via) AS via, origin.read_by
            FROM pg_temp.origin
            JOIN pg_temp.step ON step.source_id = origin.local_id
            WHERE origin.round = v_round AND (origin.routine_id = step.routine_id) IS NOT TRUE
        ) AS way
        ORDER BY local_id, source_id, weight DESC, role, kind, via, read_by
        ON CONFLICT (local_id, source_id) DO UPDATE
            SET (weight, kind, role, via, read_by, round)
              = (excluded.weight, excluded.kind, excluded.role, excluded.via, excluded.read_by,
                 excluded.round)
            WHERE excluded.weight > held.weight;
        EXIT WHEN NOT FOUND;
        v_round := v_round + 1;
    END LOOP;
END
$$;


--
-- Name: stand_in_closure(integer); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.stand_in_closure(IN p_graph integer)
    LANGUAGE plpgsql
    AS $$
BEGIN
    WITH missing AS (
        SELECT unnest(ARRAY[edge.source_id, edge.target_id]) AS id
        FROM lineage_store.graph_edge AS edge
        WHERE edge.graph_id = p_graph
        EXCEPT
        SELECT node.node_id FROM lineage_store.closure_node AS node WHERE node.graph_id = p_graph
    ),
    deps AS (
        INSERT INTO lineage_store.closure_dep (dep_id, node_id, graph_id)
        SELECT missing.id, missing.id, p_graph FROM missing
    ),
    depcs AS (
        INSERT INTO lineage_store.closure_depc (depc_id, graph_id, size, dep_ids)
        SELECT missing.id, p_graph, 0, '{0}' FROM missing
    )
    INSERT INTO lineage_store.closure_node (node_id, dep_id, depc_id, graph_id)
    SELECT missing.id, missing.id, missing.id, p_graph FROM missing;
END
$$;


--
-- Name: still_used(bigint[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.still_used(p_gone bigint[]) RETURNS TABLE(name text, kind text, file text, line integer)
    LANGUAGE sql STABLE
    AS $$
    SELECT DISTINCT node.name::text, node.kind, statement.file, statement.line
    FROM lineage_store.node
    CROSS JOIN LATERAL lineage_store.users_of(
        node, ARRAY(SELECT part.id FROM lineage_store.parts_of(node.id) AS part)
    ) AS used
    JOIN lineage_store.statement ON statement.id = used.statement_id
    WHERE node.id = ANY (p_gone) AND node.parent_id <> ALL (p_gone)
      AND NOT EXISTS (
          SELECT FROM lineage_store.statement AS later
          WHERE later.file = statement.file AND later.unit_id = statement.unit_id
            AND later.line >= statement.line
            AND later.sql ~* '^(drop|alter\s.*\s(drop|rename))\s'
            AND strpos(lower(later.sql), split_part(node.name, '.', -1)) > 0
      )
    ORDER BY 1, 3, 4
$$;


--
-- Name: strongest(lineage_store.arrival[], boolean, boolean); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.strongest(p_starts lineage_store.arrival[], p_impact boolean, p_of_columns boolean) RETURNS lineage_store.arrival[]
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    v_best lineage_store.arrival[] := p_starts;
    v_fresh lineage_store.arrival[] := p_starts;
BEGIN
    WHILE v_fresh IS NOT NULL LOOP
        SELECT array_agg(best.arrival) FILTER (WHERE best.is_new), array_agg(best.arrival)
        INTO v_fresh, v_best
        FROM (
            SELECT DISTINCT ON (way.node_id)
                   (way.node_id, way.weight, way.depth, way.from_id)::lineage_store.arrival
                       AS arrival,
                   way.is_new
            FROM (
                SELECT *, false AS is_new FROM unnest(v_best)
                UNION ALL
                SELECT edge.far_id, lineage_store.weight_product(near.weight, edge.weight),
                       near.depth + 1, near.node_id, true
                FROM unnest(v_fresh) AS near
                CROSS JOIN LATERAL
                    lineage_store.edges_at(near.node_id, false, p_impact, p_of_columns) AS edge
            ) AS way
            ORDER BY way.node_id, way.weight DESC, way.is_new, way.depth, way.from_id
        ) AS best;
    END LOOP;
    RETURN v_best;
END
$$;


--
-- Name: subgraph_edges(lineage_store.node, text, text, integer, double precision, text[], text[], boolean); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.subgraph_edges(p_start lineage_store.node, p_direction text, p_graph text, p_max_depth integer, p_min_weight double precision, p_hide text[], p_hide_kinds text[], p_semantic boolean) RETURNS TABLE(source_id bigint, target_id bigint, kind text, weight double precision, depth integer)
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    v_patterns text[];
BEGIN
    PERFORM lineage_store.check_choice('direction', p_direction, 'upstream', 'downstream', 'both'),
            lineage_store.check_choice('graph', p_graph, 'lineage', 'impact');
    IF p_hide_kinds <> '{}' THEN
        PERFORM lineage_store.check_choice(
            'kind', hidden, 'table', 'view', 'report', 'file', 'column', 'schema', 'database'
        )
        FROM unnest(p_hide_kinds) AS hidden;
    END IF;
    IF p_hide <> '{}' THEN
        v_patterns := lineage_store.hidden_patterns(p_hide);
    END IF;
    RETURN QUERY
    SELECT edge.source_id, edge.target_id, edge.kind, max(edge.weight), min(edge.depth)
    FROM (VALUES (true, 'upstream'), (false, 'downstream')) AS way (is_upstream, direction)
    CROSS JOIN LATERAL lineage_store.one_way_subgraph(
        p_start, way.is_upstream, p_graph = 'impact', p_max_depth, coalesce(p_min_weight, 0),
        v_patterns, p_hide_kinds, p_semantic
    ) AS edge
    WHERE p_direction IN (way.direction, 'both')
    GROUP BY edge.source_id, edge.target_id, edge.kind;
END
$$;


--
-- Name: table_uses(timestamp with time zone); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.table_uses(p_since timestamp with time zone) RETURNS TABLE(node_id bigint, used_at timestamp with time zone)
    LANGUAGE sql STABLE ROWS 10000
    AS $$
    WITH RECURSIVE used AS MATERIALIZED (SELECT * FROM lineage_store.last_use),
    feed AS MATERIALIZED (
        SELECT source_id, target_id FROM lineage_store.table_edge
        UNION
        SELECT node_id, feeds_id FROM lineage_store.shape_touch WHERE feeds_id <> 0
    ),
    alive (node_id) AS (
        SELECT node_id FROM used WHERE used_at >= p_since
        UNION  -- Discarding nodes already seen is what ends a cycle, here and below.
        SELECT feed.source_id FROM alive JOIN feed ON feed.target_id = alive.node_id
    ),
    dead_feed AS MATERIALIZED (
        SELECT * FROM feed WHERE NOT EXISTS (SELECT FROM alive WHERE node_id = feed.source_id)
    ),
    earlier (node_id, used_at) AS (
        SELECT node_id, used_at FROM used WHERE used_at < p_since
        UNION
        SELECT dead_feed.source_id, earlier.used_at
        FROM earlier JOIN dead_feed ON dead_feed.target_id = earlier.node_id
    )
    SELECT node_id, max(used_at)
    FROM (SELECT node_id, p_since FROM alive UNION ALL TABLE earlier) AS uses (node_id, used_at)
    GROUP BY node_id
$$;


--
-- Name: uneven_sums(text[], text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.uneven_sums(p_tables text[], p_levels text[]) RETURNS text
    LANGUAGE sql STABLE
    AS $$
    WITH shared AS (
        SELECT DISTINCT ON (level.dimension) level.name,
               count(DISTINCT (signature.keys, sample.hashes)) > 1 AS differs
        FROM lineage_store.signature
        JOIN lineage_store.level ON signature.levels = ARRAY[level.name]
        JOIN lineage_store.signature_sample AS sample ON sample.signature_id = signature.id
        WHERE signature.table_name = ANY (p_tables)
          AND NOT EXISTS (
              SELECT FROM lineage_store.level AS asked
              WHERE asked.name = ANY (p_levels) AND asked.dimension = level.dimension
                AND asked.place <= level.place
          )
        GROUP BY level.name
        HAVING count(*) > 1
        ORDER BY level.dimension, level.place
    )
    SELECT 'the tables are summed over different members of '
           || string_agg(shared.name, ' and ' ORDER BY shared.name)
    FROM shared WHERE shared.differs
$$;


--
-- Name: units_fed_by_locals(); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.units_fed_by_locals() RETURNS integer[]
    LANGUAGE plpgsql
    SET work_mem TO '4MB'
    AS $$
BEGIN
    RETURN ARRAY(
        WITH RECURSIVE reached (local_id) AS (
            SELECT id FROM pg_temp.stale WHERE what = 'local'
            UNION  -- Discarding locals already seen is what ends a cycle.
            SELECT step.target_id
            FROM reached
            CROSS JOIN LATERAL (
                SELECT target_id FROM lineage_store.local_step WHERE source_id = reached.local_id
                OFFSET 0  -- As a join, it could be planned as a scan of all steps in every round.
            ) AS step
        )
        SELECT flow.unit_id
        FROM reached JOIN lineage_store.flow ON flow.source_id = reached.local_id
        WHERE flow.source_id < 0 AND flow.target_id > 0
        UNION
        SELECT filter.unit_id
        FROM reached JOIN lineage_store.filter ON filter.source_id = reached.local_id
        WHERE filter.source_id < 0
    );
END
$$;


--
-- Name: update_closure(integer, bigint[]); Type: PROCEDURE; Schema: lineage_store; Owner: -
--

CREATE PROCEDURE lineage_store.update_closure(IN p_graph integer, IN p_changed bigint[])
    LANGUAGE plpgsql
    AS $$
DECLARE
    v_depc_ids bigint[];
BEGIN
    CALL lineage_store.list_deps(p_graph, p_changed);
    v_depc_ids := lineage_store.condense_deps(p_graph, p_changed IS NOT NULL);
    IF lineage_store.build_levels(p_graph) THEN
        INSERT INTO lineage_store.closure_dep (dep_id, node_id, graph_id)
        SELECT dep.dep_id, unnest(dep.source_ids), p_graph FROM pg_temp.dep;
        INSERT INTO lineage_store.closure_node (node_id, dep_id, depc_id, graph_id)
        SELECT unnest(dep.node_ids), dep.dep_id, v_depc_ids[dep.vertex], p_graph FROM pg_temp.dep;
    ELSE
        CALL lineage_store.clear_closure(p_graph);
        UPDATE lineage_store.graph
        SET exceeded_budget = lineage_store.closure_budget(),
            exceeding_edges = lineage_store.edge_count(p_graph)
        WHERE id = p_graph;
    END IF;
    DROP TABLE pg_temp.dep, pg_temp.component;
END
$$;


--
-- Name: updated_choices(bigint); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.updated_choices(p_column bigint) RETURNS text[]
    LANGUAGE sql STABLE
    AS $$
    SELECT CASE WHEN bool_or(choice IS NULL) THEN NULL
        ELSE coalesce(array_agg(DISTINCT choice), '{}') END
    FROM lineage_store.condition
    LEFT JOIN LATERAL unnest(condition.choices) AS choice ON true
    WHERE condition.column_id = p_column AND condition.use = 'update'
$$;


--
-- Name: upstream_tables(bigint); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.upstream_tables(p_table bigint) RETURNS bigint[]
    LANGUAGE sql STABLE STRICT SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
    SELECT lineage_store.reach(2, ARRAY[p_table], true)
$$;


--
-- Name: usage_since(integer); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.usage_since(p_days integer) RETURNS timestamp with time zone
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    v_first timestamptz;
    v_last timestamptz;
    v_since timestamptz;
    v_gap record;
BEGIN
    IF (p_days >= 0) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = 'days must be 0 or more';
    END IF;
    SELECT min(first_at), max(last_at) INTO v_first, v_last FROM lineage_store.usage_period;
    IF v_first IS NULL THEN
        RAISE WARNING 'no usage is loaded, so nothing is called unused; see dwlineage usage load';
        RETURN NULL;
    ELSIF extract(epoch FROM v_last - v_first) / 86400 < p_days THEN
        RAISE WARNING 'only % days of usage are loaded, not %, so nothing is called unused',
            trunc(extract(epoch FROM v_last - v_first) / 86400, 1), p_days;
        RETURN NULL;
    END IF;
    v_since := CASE p_days WHEN 0 THEN v_first ELSE v_last - p_days * interval '24 hours' END;
    FOR v_gap IN
        SELECT * FROM (
            SELECT max(last_at) OVER (
                       ORDER BY first_at ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
                   ) AS began, first_at AS ended
            FROM lineage_store.usage_period
        ) AS gap
        WHERE gap.ended - greatest(gap.began, v_since) > interval '4 days' AND gap.began IS NOT NULL
    LOOP
        RAISE WARNING 'no usage is loaded from % to %; what was read only then looks unused',
            v_gap.began::date, v_gap.ended::date;
    END LOOP;
    IF v_last < now() - interval '4 days' THEN
        RAISE WARNING 'the usage ends on %; what was read only later looks unused', v_last::date;
    END IF;
    RETURN v_since;
END
$$;


--
-- Name: users_of(lineage_store.node, bigint[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.users_of(p_node lineage_store.node, p_parts bigint[]) RETURNS TABLE(statement_id bigint, target_id bigint)
    LANGUAGE sql STABLE
    AS $$
    SELECT used.statement_id, max(used.target_id) FILTER (WHERE used.target_id > 0)
    FROM (
        SELECT read.statement_id, read.target_id FROM lineage_store.read
        WHERE read.source_id = ANY (p_parts)
        UNION ALL
        SELECT mapping.statement_id, mapping.target_id
        FROM lineage_store.transformation AS way
        JOIN lineage_store.mapping ON (mapping.unit_id, mapping.no) = (way.unit_id, way.mapping_no)
        WHERE way.target_id = ANY (p_parts) AND NOT mapping.defines
        UNION ALL
        SELECT mapping.statement_id, mapping.target_id FROM lineage_store.mapping
        WHERE mapping.target_id = ANY (p_parts) AND NOT mapping.defines
        UNION ALL
        SELECT access.statement_id, NULL FROM lineage_store.access
        WHERE access.object_id = ANY (p_parts) AND access.mode <> 'write'
        UNION ALL
        SELECT mapping.statement_id, mapping.target_id
        FROM lineage_store.mapping_filter AS filter
        JOIN lineage_store.mapping
            ON (mapping.unit_id, mapping.no) = (filter.unit_id, filter.mapping_no)
        WHERE p_node.kind <> 'column' AND filter.source_id = ANY (p_parts)
          AND NOT mapping.reads_locals
        UNION ALL
        SELECT call.statement_id, NULL FROM lineage_store.call WHERE call.callee_id = ANY (p_parts)
    ) AS used
    GROUP BY used.statement_id
$$;


--
-- Name: walk(integer, bigint[], boolean); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.walk(p_graph integer, p_nodes bigint[], p_upstream boolean) RETURNS SETOF bigint
    LANGUAGE plpgsql STABLE ROWS 100
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET work_mem TO '256kB'
    AS $$
BEGIN
    RETURN QUERY
    WITH RECURSIVE reached (node_id, is_start) AS (
        SELECT unnest(p_nodes), true
        UNION  -- Discarding nodes already seen is what ends a cycle.
        SELECT neighbour.node_id, false
        FROM reached
        CROSS JOIN LATERAL (
            SELECT edge.source_id FROM lineage_store.graph_edge AS edge
            WHERE p_upstream AND edge.graph_id = p_graph AND edge.target_id = reached.node_id
            UNION ALL
            SELECT edge.target_id FROM lineage_store.graph_edge AS edge
            WHERE NOT p_upstream AND edge.graph_id = p_graph AND edge.source_id = reached.node_id
        ) AS neighbour (node_id)
    )
    SELECT reached.node_id FROM reached WHERE NOT reached.is_start;
END
$$;


--
-- Name: walked_upstream(integer, bigint); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.walked_upstream(p_graph integer, p_node bigint) RETURNS bigint[]
    LANGUAGE sql STABLE SECURITY DEFINER COST 1
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
    SELECT ARRAY(SELECT lineage_store.walk(p_graph, ARRAY[p_node], true))
$$;


--
-- Name: weight_product(double precision, double precision); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.weight_product(p_first double precision, p_second double precision) RETURNS double precision
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT greatest(p_first * p_second, 1e-100)
$$;


--
-- Name: weighted_filters(integer[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.weighted_filters(p_units integer[]) RETURNS TABLE(unit_id integer, mapping_no integer, source_id bigint, target_id bigint, weight double precision)
    LANGUAGE sql STABLE
    AS $$
    SELECT filter.unit_id, filter.mapping_no, filter.source_id, mapping.target_id,
           lineage_store.component_weight(
               filter.columns,
               CASE WHEN filter.functions = '{}' THEN 0
                    ELSE lineage_store.costly_functions(filter.functions) END,
               filter.constants,
               filter.predicates
           )
    FROM lineage_store.filter
    JOIN lineage_store.mapping
        ON (mapping.unit_id, mapping.no) = (filter.unit_id, filter.mapping_no)
    WHERE filter.unit_id = ANY (p_units) AND mapping.unit_id = ANY (p_units)
$$;


--
-- Name: weighted_flows(integer[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.weighted_flows(p_units integer[]) RETURNS TABLE(unit_id integer, mapping_no integer, source_id bigint, target_id bigint, weight double precision, expression_no integer, kind smallint, role smallint)
    LANGUAGE sql STABLE
    AS $$
    -- Few lists of functions differ, so each is looked up once.
    WITH costs AS MATERIALIZED (
        SELECT used.functions, lineage_store.costly_functions(used.functions) AS cost
        FROM (
            SELECT DISTINCT flow.functions FROM lineage_store.flow
            WHERE flow.unit_id = ANY (p_units)
        ) AS used
    )
    SELECT flow.unit_id, flow.mapping_no, flow.source_id, flow.target_id,
           lineage_store.component_weight(
               flow.columns, costs.cost, flow.constants, flow.predicates
           ),
           flow.expression_no, flow.kind, flow.role
    FROM lineage_store.flow
    JOIN costs ON costs.functions = flow.functions
    WHERE flow.unit_id = ANY (p_units)
$$;


--
-- Name: why_unanswered(text, text[]); Type: FUNCTION; Schema: lineage_store; Owner: -
--

CREATE FUNCTION lineage_store.why_unanswered(p_indicator text, p_levels text[]) RETURNS text
    LANGUAGE sql STABLE
    AS $$
    WITH offers AS MATERIALIZED (SELECT * FROM lineage_store.measure_offers(p_indicator, p_levels)),
    faults AS (
        SELECT measure, bool_or(obstacle IS NULL) AS is_usable,
               array_to_string((array_agg(
                   column_name || ' '
                   || coalesce(obstacle, 'has no ' || array_to_string(lacks, ' or '))
                   ORDER BY obstacle IS NOT NULL, column_name
               ))[:3], '; ') AS text
        FROM offers GROUP BY measure
    ),
    gaps AS (
        SELECT formula.no, formula.text, count(*) FILTER (WHERE is_usable IS NOT TRUE) AS missing,
               coalesce(
                   string_agg(coalesce(faults.text, 'no column holds ' || measure), '; ')
                       FILTER (WHERE is_usable IS NOT TRUE),
                   string_agg(faults.text, '; ')
               ) AS reason
        FROM lineage_store.formula
        CROSS JOIN unnest(formula.measures) AS measure
        LEFT JOIN faults USING (measure)
        WHERE formula.indicator = p_indicator
        GROUP BY formula.no, formula.text
    )
    SELECT format('nothing gives %s by %s: ', p_indicator, array_to_string(p_levels, ', '))
           || (SELECT reason FROM gaps WHERE no = 0)
           || coalesce((SELECT format('. For %s: %s', text, reason) FROM gaps WHERE no > 0
                        ORDER BY missing, no LIMIT 1), '')
$$;


--
-- Name: access; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.access (
    unit_id integer NOT NULL,
    actor_id bigint NOT NULL,
    object_id bigint NOT NULL,
    mode text NOT NULL,
    statement_id bigint,
    CONSTRAINT access_mode_check CHECK ((mode = ANY (ARRAY['read'::text, 'write'::text, 'delete'::text])))
);


--
-- Name: accesses; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.accesses AS
 SELECT DISTINCT actor.name AS actor,
    object.name AS object,
    access.mode
   FROM ((lineage_store.access
     JOIN lineage_store.node actor ON ((actor.id = access.actor_id)))
     JOIN lineage_store.node object ON ((object.id = access.object_id)));


--
-- Name: VIEW accesses; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.accesses IS 'One row per routine or script, table, view or file that its own statements touch, and mode.';


--
-- Name: COLUMN accesses.actor; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.accesses.actor IS 'The routine or script.';


--
-- Name: COLUMN accesses.object; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.accesses.object IS 'The table, view or file.';


--
-- Name: COLUMN accesses.mode; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.accesses.mode IS 'read, write (also REFRESH), or delete (also TRUNCATE and INSERT OVERWRITE).';


--
-- Name: call; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.call (
    unit_id integer NOT NULL,
    caller_id bigint NOT NULL,
    callee_id bigint NOT NULL,
    file text NOT NULL,
    line integer NOT NULL,
    statement_id bigint
);


--
-- Name: calls; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.calls AS
 SELECT caller.name AS caller,
    callee.name AS callee,
    call.file,
    call.line
   FROM ((lineage_store.call
     JOIN lineage_store.node caller ON ((caller.id = call.caller_id)))
     JOIN lineage_store.node callee ON ((callee.id = call.callee_id)));


--
-- Name: VIEW calls; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.calls IS 'One row per place where a routine or script calls, includes or starts another.';


--
-- Name: COLUMN calls.caller; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.calls.caller IS 'The routine or script that calls.';


--
-- Name: COLUMN calls.callee; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.calls.callee IS 'The routine or script that is called.';


--
-- Name: COLUMN calls.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.calls.file IS 'The file, relative to its source''s root.';


--
-- Name: COLUMN calls.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.calls.line IS 'The line on which the calling statement starts.';


--
-- Name: column_edge; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.column_edge (
    source_id bigint NOT NULL,
    target_id bigint NOT NULL,
    weight double precision NOT NULL,
    old_weight double precision,
    mappings integer NOT NULL,
    since_load integer NOT NULL,
    CONSTRAINT column_edge_check CHECK ((target_id <> source_id))
);


--
-- Name: column_edges; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.column_edges AS
 SELECT source.name AS source,
    target.name AS target,
    edge.weight,
    edge.mappings,
    source_table.name AS source_table,
    target_table.name AS target_table
   FROM ((((lineage_store.column_edge edge
     JOIN lineage_store.node source ON ((source.id = edge.source_id)))
     JOIN lineage_store.node target ON ((target.id = edge.target_id)))
     LEFT JOIN lineage_store.node source_table ON ((source_table.id = source.table_id)))
     LEFT JOIN lineage_store.node target_table ON ((target_table.id = target.table_id)));


--
-- Name: VIEW column_edges; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.column_edges IS 'One row per pair of columns of which the first feeds the second (rule R1).';


--
-- Name: COLUMN column_edges.source; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.column_edges.source IS 'The column that is read.';


--
-- Name: COLUMN column_edges.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.column_edges.target IS 'The column that is written.';


--
-- Name: COLUMN column_edges.weight; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.column_edges.weight IS 'The largest Wt of its mappings.';


--
-- Name: COLUMN column_edges.mappings; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.column_edges.mappings IS 'How many mappings give this edge.';


--
-- Name: COLUMN column_edges.source_table; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.column_edges.source_table IS 'The table, view or file of the source.';


--
-- Name: COLUMN column_edges.target_table; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.column_edges.target_table IS 'The table, view or file of the target.';


--
-- Name: mapping; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.mapping (
    unit_id integer NOT NULL,
    no integer NOT NULL,
    statement_id bigint NOT NULL,
    target_id bigint NOT NULL,
    deletes boolean NOT NULL,
    reads_locals boolean NOT NULL,
    keeps_rows_together boolean DEFAULT false NOT NULL,
    defines boolean DEFAULT false NOT NULL,
    traits smallint DEFAULT 0 NOT NULL
);


--
-- Name: statement; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.statement (
    unit_id integer NOT NULL,
    id bigint NOT NULL,
    file text NOT NULL,
    line integer NOT NULL,
    routine text,
    status text NOT NULL,
    error text,
    sql text NOT NULL,
    CONSTRAINT statement_status_check CHECK ((status = ANY (ARRAY['parsed'::text, 'partial'::text, 'failed'::text, 'skipped'::text])))
);


--
-- Name: conditions; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.conditions AS
 SELECT source.name AS source,
    target.name AS target,
    lineage_store.condition_text(condition.*, tested.name, holder.name) AS condition,
        CASE condition.use
            WHEN 'read'::text THEN 'source'::text
            ELSE 'target'::text
        END AS side,
    tested.name AS column_name,
    condition.literals,
    statement.file,
    statement.line,
    mapping.statement_id
   FROM (((((((lineage_store.transformation way
     JOIN lineage_store.node source ON ((source.id = way.source_id)))
     JOIN lineage_store.node target ON ((target.id = way.target_id)))
     JOIN lineage_store.condition ON (((condition.unit_id = way.unit_id) AND (condition.mapping_no = way.mapping_no))))
     JOIN lineage_store.node tested ON ((tested.id = condition.column_id)))
     JOIN lineage_store.node holder ON ((holder.id = tested.table_id)))
     JOIN lineage_store.mapping ON (((mapping.unit_id = way.unit_id) AND (mapping.no = way.mapping_no))))
     LEFT JOIN lineage_store.statement ON ((statement.id = mapping.statement_id)))
  WHERE
        CASE
            WHEN (condition.use <> 'read'::text) THEN (condition.literals IS NOT NULL)
            WHEN (condition.source_id IS NULL) THEN (tested.table_id = source.table_id)
            ELSE ((condition.source_id = way.source_id) AND (condition.target_id = way.target_id))
        END;


--
-- Name: VIEW conditions; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.conditions IS 'One row per test on constants that a transformation''s source rows pass, and per constant that is written beside its target.';


--
-- Name: COLUMN conditions.source; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.conditions.source IS 'The column that is read.';


--
-- Name: COLUMN conditions.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.conditions.target IS 'The column that is written.';


--
-- Name: COLUMN conditions.condition; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.conditions.condition IS 'Such as itemid = 50862.';


--
-- Name: COLUMN conditions.side; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.conditions.side IS 'source for a test; target for a constant written.';


--
-- Name: COLUMN conditions.column_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.conditions.column_name IS 'The column that the condition is about.';


--
-- Name: COLUMN conditions.literals; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.conditions.literals IS 'The values that it may have, as they are written.';


--
-- Name: COLUMN conditions.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.conditions.file IS 'The file, relative to its source''s root.';


--
-- Name: COLUMN conditions.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.conditions.line IS 'The line on which the statement starts.';


--
-- Name: COLUMN conditions.statement_id; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.conditions.statement_id IS 'The id in lineage.statements.';


--
-- Name: connection; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.connection (
    unit_id integer NOT NULL,
    name text NOT NULL,
    dialect text NOT NULL,
    database_name text,
    schema_name text,
    mapped_by text,
    file text NOT NULL,
    line integer NOT NULL,
    CONSTRAINT connection_mapped_by_check CHECK ((mapped_by = ANY (ARRAY['package'::text, 'option'::text])))
);


--
-- Name: source; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.source (
    id integer NOT NULL,
    name text NOT NULL,
    request text NOT NULL,
    files text NOT NULL,
    parser text NOT NULL
);


--
-- Name: unit; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.unit (
    id integer NOT NULL,
    source_id integer NOT NULL,
    path text NOT NULL,
    digest text NOT NULL,
    parser text NOT NULL,
    has_includes boolean NOT NULL,
    code bytea NOT NULL,
    declarations text NOT NULL,
    evidence text NOT NULL,
    questions text NOT NULL,
    answers text NOT NULL
);
ALTER TABLE ONLY lineage_store.unit ALTER COLUMN code SET STORAGE EXTERNAL;


--
-- Name: connections; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.connections AS
 SELECT DISTINCT ON (source.name, used.name, used.dialect, used.database_name, used.schema_name) source.name AS source_name,
    used.name,
    used.dialect,
    used.database_name,
    used.schema_name,
    used.mapped_by,
    used.file,
    used.line
   FROM ((lineage_store.connection used
     JOIN lineage_store.unit ON ((unit.id = used.unit_id)))
     JOIN lineage_store.source ON ((source.id = unit.source_id)))
  ORDER BY source.name, used.name, used.dialect, used.database_name, used.schema_name, used.file, used.line;


--
-- Name: VIEW connections; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.connections IS 'One row per connection that the packages and reports of a source use, and where it leads.';


--
-- Name: COLUMN connections.source_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.connections.source_name IS 'The source.';


--
-- Name: COLUMN connections.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.connections.name IS 'As the package has it, and --connection takes it.';


--
-- Name: COLUMN connections.dialect; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.connections.dialect IS 'The dialect that its SQL is read in.';


--
-- Name: COLUMN connections.database_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.connections.database_name IS 'NULL for the source''s own.';


--
-- Name: COLUMN connections.schema_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.connections.schema_name IS 'NULL for the source''s search path.';


--
-- Name: COLUMN connections.mapped_by; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.connections.mapped_by IS 'package, or option. NULL if neither says where it leads, so its tables may be misplaced.';


--
-- Name: COLUMN connections.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.connections.file IS 'The first file that uses it.';


--
-- Name: COLUMN connections.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.connections.line IS 'The line of a step that uses it.';


--
-- Name: control_edges; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.control_edges AS
 SELECT source.name AS source,
    target.name AS target,
    link.kind,
    link.statement_id
   FROM ((( SELECT access.object_id,
            access.actor_id,
            access.mode,
            access.statement_id
           FROM lineage_store.access
          WHERE (access.mode = 'read'::text)
        UNION ALL
         SELECT access.actor_id,
            access.object_id,
            access.mode,
            access.statement_id
           FROM lineage_store.access
          WHERE (access.mode <> 'read'::text)
        UNION ALL
         SELECT call.caller_id,
            call.callee_id,
            'call'::text,
            call.statement_id
           FROM lineage_store.call) link(source_id, target_id, kind, statement_id)
     JOIN lineage_store.node source ON ((source.id = link.source_id)))
     JOIN lineage_store.node target ON ((target.id = link.target_id)));


--
-- Name: VIEW control_edges; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.control_edges IS 'lineage.accesses and lineage.calls as edges, a row per statement: from a table to the code that reads it, and from code to what it writes or calls.';


--
-- Name: COLUMN control_edges.source; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.control_edges.source IS 'The object that is read, or the code that acts.';


--
-- Name: COLUMN control_edges.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.control_edges.target IS 'The code that reads, or what is acted on.';


--
-- Name: COLUMN control_edges.kind; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.control_edges.kind IS 'read, write, delete or call.';


--
-- Name: COLUMN control_edges.statement_id; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.control_edges.statement_id IS 'The id in lineage.statements.';


--
-- Name: table_edge; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.table_edge (
    source_id bigint NOT NULL,
    target_id bigint NOT NULL,
    weight double precision NOT NULL,
    kind text NOT NULL,
    CONSTRAINT table_edge_check CHECK ((target_id <> source_id)),
    CONSTRAINT table_edge_kind_check CHECK ((kind = ANY (ARRAY['data'::text, 'filter'::text])))
);


--
-- Name: linked_table; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.linked_table AS
 SELECT node.name,
    node.kind,
    holder.name AS schema_name,
    (node.id IN ( SELECT table_edge.source_id
           FROM lineage_store.table_edge
        UNION
         SELECT table_edge.target_id
           FROM lineage_store.table_edge)) AS is_linked
   FROM (lineage_store.node
     JOIN lineage_store.node holder ON ((holder.id = node.parent_id)))
  WHERE (node.kind = ANY (ARRAY['table'::text, 'view'::text]));


--
-- Name: coverage; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.coverage AS
 SELECT linked_table.schema_name,
    (count(*))::integer AS tables,
    (count(*) FILTER (WHERE linked_table.is_linked))::integer AS covered,
    (avg((linked_table.is_linked)::integer))::double precision AS coverage
   FROM lineage_store.linked_table
  GROUP BY linked_table.schema_name;


--
-- Name: VIEW coverage; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.coverage IS 'One row per schema, with how much of it has lineage.';


--
-- Name: COLUMN coverage.schema_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.coverage.schema_name IS 'The schema.';


--
-- Name: COLUMN coverage.tables; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.coverage.tables IS 'How many tables and views it has.';


--
-- Name: COLUMN coverage.covered; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.coverage.covered IS 'How many of them have a data or filter edge.';


--
-- Name: COLUMN coverage.coverage; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.coverage.coverage IS 'Their share, from 0 to 1.';


--
-- Name: load; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.load (
    id integer NOT NULL,
    source_name text,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone,
    status text NOT NULL,
    action text NOT NULL,
    error text,
    CONSTRAINT load_action_check CHECK ((action = ANY (ARRAY['load'::text, 'remove'::text, 'rebuild'::text]))),
    CONSTRAINT load_status_check CHECK ((status = ANY (ARRAY['succeeded'::text, 'failed'::text])))
);


--
-- Name: past_edge; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.past_edge (
    source text NOT NULL COLLATE pg_catalog."C",
    target text NOT NULL COLLATE pg_catalog."C",
    weight double precision NOT NULL,
    old_weight double precision,
    since_load integer NOT NULL,
    until_load integer NOT NULL,
    was_removed boolean NOT NULL
);


--
-- Name: edge_changes; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.edge_changes AS
 SELECT change.load_id,
    change.source,
    change.target,
        CASE
            WHEN (change.old_weight IS NULL) THEN 'added'::text
            WHEN (change.new_weight IS NULL) THEN 'removed'::text
            ELSE 'reweighted'::text
        END AS change,
    change.old_weight,
    change.new_weight
   FROM ( SELECT edge.since_load,
            source.name,
            target.name,
            edge.old_weight,
            edge.weight
           FROM ((lineage_store.column_edge edge
             JOIN lineage_store.node source ON ((source.id = edge.source_id)))
             JOIN lineage_store.node target ON ((target.id = edge.target_id)))
        UNION ALL
         SELECT past_edge.since_load,
            past_edge.source,
            past_edge.target,
            past_edge.old_weight,
            past_edge.weight
           FROM lineage_store.past_edge
        UNION ALL
         SELECT past_edge.until_load,
            past_edge.source,
            past_edge.target,
            past_edge.weight,
            NULL::double precision
           FROM lineage_store.past_edge
          WHERE past_edge.was_removed) change(load_id, source, target, old_weight, new_weight)
  WHERE (change.load_id >= ( SELECT min(load.id) AS min
           FROM lineage_store.load));


--
-- Name: VIEW edge_changes; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.edge_changes IS 'One row per column edge that a load added, removed or reweighted.';


--
-- Name: COLUMN edge_changes.load_id; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.edge_changes.load_id IS 'The id in lineage.loads.';


--
-- Name: COLUMN edge_changes.source; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.edge_changes.source IS 'The column that is read.';


--
-- Name: COLUMN edge_changes.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.edge_changes.target IS 'The column that is written.';


--
-- Name: COLUMN edge_changes.change; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.edge_changes.change IS 'added, removed or reweighted.';


--
-- Name: COLUMN edge_changes.old_weight; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.edge_changes.old_weight IS 'The weight before. NULL if added.';


--
-- Name: COLUMN edge_changes.new_weight; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.edge_changes.new_weight IS 'The weight after. NULL if removed.';


--
-- Name: mapping_filter; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.mapping_filter (
    unit_id integer NOT NULL,
    mapping_no integer NOT NULL,
    source_id bigint NOT NULL,
    target_id bigint NOT NULL,
    weight double precision NOT NULL,
    CONSTRAINT mapping_filter_weight_check CHECK (((weight >= (0)::double precision) AND (weight <= (1)::double precision)))
);


--
-- Name: filter_columns; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.filter_columns AS
 SELECT source.name AS source,
    target.name AS target,
    max(filter.weight) AS weight,
    source_table.name AS source_table,
    target.name AS target_table
   FROM (((lineage_store.mapping_filter filter
     JOIN lineage_store.node source ON ((source.id = filter.source_id)))
     JOIN lineage_store.node target ON ((target.id = filter.target_id)))
     JOIN lineage_store.node source_table ON ((source_table.id = source.table_id)))
  GROUP BY source.name, target.name, source_table.name;


--
-- Name: VIEW filter_columns; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.filter_columns IS 'One row per column that decides which rows a table has, and that table.';


--
-- Name: COLUMN filter_columns.source; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.filter_columns.source IS 'The column; or a table that is read although none of its columns is.';


--
-- Name: COLUMN filter_columns.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.filter_columns.target IS 'The table whose rows it decides.';


--
-- Name: COLUMN filter_columns.weight; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.filter_columns.weight IS 'The largest Wf: 1 for a bare column, less inside an expression.';


--
-- Name: COLUMN filter_columns.source_table; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.filter_columns.source_table IS 'The table of the source.';


--
-- Name: COLUMN filter_columns.target_table; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.filter_columns.target_table IS 'The same as target.';


--
-- Name: shape_count; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.shape_count (
    shape_id bigint NOT NULL,
    reader_id bigint NOT NULL,
    calls bigint NOT NULL,
    last_at timestamp with time zone NOT NULL,
    last_timed_at timestamp with time zone
);


--
-- Name: shape_touch; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.shape_touch (
    shape_id bigint NOT NULL,
    node_id bigint NOT NULL,
    mode text NOT NULL,
    feeds_id bigint
);


--
-- Name: last_write; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.last_write AS
 SELECT touch.node_id,
    max(counts.last_timed_at) AS written_at
   FROM (lineage_store.shape_touch touch
     JOIN lineage_store.shape_count counts USING (shape_id))
  WHERE ((touch.mode = 'write'::text) AND (counts.last_timed_at IS NOT NULL))
  GROUP BY touch.node_id;


--
-- Name: live_view; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.live_view AS
 SELECT node.id
   FROM lineage_store.node
  WHERE ((node.kind = 'view'::text) AND (NOT (node.id IN ( SELECT mapping.target_id
           FROM (lineage_store.mapping
             JOIN lineage_store.statement ON ((statement.id = mapping.statement_id)))
          WHERE (mapping.defines AND (statement.sql ~* '^create\s+(or\s+replace\s+)?materialized\s'::text))))));


--
-- Name: freshness; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.freshness AS
 WITH written AS MATERIALIZED (
         SELECT jsonb_object_agg(last_write.node_id, last_write.written_at) AS times
           FROM lineage_store.last_write
        )
 SELECT node.name,
    own.written_at AS last_written,
        CASE
            WHEN (own.written_at IS NOT NULL) THEN (newer.name IS NOT NULL)
            ELSE NULL::boolean
        END AS stale,
    newer.name AS upstream,
    newer.written_at AS upstream_written
   FROM ((lineage_store.node
     LEFT JOIN lineage_store.last_write own ON ((own.node_id = node.id)))
     LEFT JOIN LATERAL ( SELECT source.name,
            upstream.written_at
           FROM (( SELECT id.id,
                    ((( SELECT written.times
                           FROM written) ->> (id.id)::text))::timestamp with time zone AS written_at
                   FROM unnest(lineage_store.upstream_tables(own.node_id)) id(id)) upstream
             JOIN lineage_store.node source USING (id))
          WHERE (upstream.written_at > own.written_at)
          ORDER BY upstream.written_at DESC, source.name
         LIMIT 1) newer ON (true))
  WHERE ((node.kind = ANY (ARRAY['table'::text, 'view'::text])) AND (NOT (node.id IN ( SELECT live_view.id
           FROM lineage_store.live_view))));


--
-- Name: VIEW freshness; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.freshness IS 'One row per table or materialized view, by the loaded usage.';


--
-- Name: COLUMN freshness.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.freshness.name IS 'The table.';


--
-- Name: COLUMN freshness.last_written; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.freshness.last_written IS 'When a query or call that writes it last ran. NULL if no log shows one.';


--
-- Name: COLUMN freshness.stale; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.freshness.stale IS 'True if a table whose data reaches it was written later. NULL with no last_written.';


--
-- Name: COLUMN freshness.upstream; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.freshness.upstream IS 'Of those tables, the one written last.';


--
-- Name: COLUMN freshness.upstream_written; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.freshness.upstream_written IS 'When that was.';


--
-- Name: ignored_readers; Type: TABLE; Schema: lineage; Owner: -
--

CREATE TABLE lineage.ignored_readers (
    user_name text DEFAULT '%'::text NOT NULL,
    application text DEFAULT '%'::text NOT NULL
);


--
-- Name: TABLE ignored_readers; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON TABLE lineage.ignored_readers IS 'Readers whose reads are no use, such as backups. Their writes count. An edit holds at once.';


--
-- Name: COLUMN ignored_readers.user_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.ignored_readers.user_name IS 'A LIKE pattern, in any case.';


--
-- Name: COLUMN ignored_readers.application; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.ignored_readers.application IS 'A LIKE pattern, in any case.';


--
-- Name: indicator; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.indicator (
    name text NOT NULL,
    unit text,
    formula text,
    aggregate text NOT NULL,
    columns text[] NOT NULL
);


--
-- Name: profiled_column; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.profiled_column (
    name text NOT NULL COLLATE pg_catalog."C",
    table_name text NOT NULL COLLATE pg_catalog."C",
    sql_name text NOT NULL,
    is_number boolean NOT NULL,
    is_float boolean NOT NULL,
    total_hash bigint,
    rough_total_hash bigint
);


--
-- Name: warehouse; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.warehouse (
    is_only boolean DEFAULT true NOT NULL,
    url text NOT NULL,
    database_name text NOT NULL,
    CONSTRAINT warehouse_is_only_check CHECK (is_only)
);


--
-- Name: declared_measure; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.declared_measure AS
 SELECT DISTINCT indicator.name AS indicator,
    (COALESCE(exact.name, shortened.name, plain.name) COLLATE "C") AS column_name
   FROM (((((lineage_store.indicator
     CROSS JOIN LATERAL unnest(indicator.columns) typed(name))
     CROSS JOIN LATERAL lower(replace(typed.name, '"'::text, ''::text)) plain(name))
     LEFT JOIN lineage_store.warehouse ON (starts_with(plain.name, (warehouse.database_name || '.'::text))))
     LEFT JOIN lineage_store.profiled_column exact ON ((exact.name = typed.name)))
     LEFT JOIN lineage_store.profiled_column shortened ON ((shortened.name = substr(plain.name, (length(warehouse.database_name) + 2)))));


--
-- Name: expression; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.expression (
    unit_id integer NOT NULL,
    no integer NOT NULL,
    line integer NOT NULL,
    text text NOT NULL
);


--
-- Name: inherited_measure; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.inherited_measure AS
 WITH RECURSIVE declared AS (
         SELECT measure.indicator,
            measure.column_name,
            node.id,
            (indicator.aggregate = 'sum'::text) AS is_additive
           FROM (((lineage_store.declared_measure measure
             JOIN lineage_store.indicator ON ((indicator.name = measure.indicator)))
             LEFT JOIN lineage_store.warehouse ON (true))
             JOIN lineage_store.node ON (((node.name = ANY (ARRAY[measure.column_name, ((warehouse.database_name || '.'::text) || measure.column_name)])) AND (node.kind = 'column'::text))))
        ), ways AS NOT MATERIALIZED (
         SELECT way.unit_id,
            way.mapping_no,
            way.source_id,
            way.target_id,
                CASE
                    WHEN (way.role <> 0) THEN NULL::text
                    WHEN (way.kind = 0) THEN 'copy'::text
                    WHEN ((way.kind = 1) AND (way.weight = (1)::double precision) AND (way.via IS NULL) AND (bare.text ~ '^\(*[^-+*/%(),|&^]+\)*$'::text) AND ((expression.text !~* '(::|\mas\M).*(int|\d\))'::text) OR ( SELECT (node.data_type ~* 'int'::text)
                       FROM lineage_store.node
                      WHERE (node.id = way.source_id)))) THEN 'copy'::text
                    WHEN ((way.kind = 2) AND (way.weight = (0.5)::double precision) AND (bare.text ~ '^\(*sum ?\([^-+*/%(),|&^]+\)+$'::text) AND (bare.text !~ '\mdistinct\M'::text)) THEN 'sum'::text
                    WHEN ((way.kind = 2) AND (way.weight > (0.33)::double precision) AND (bare.text ~ '^(coalesce|nvl|isnull|ifnull) ?\(sum ?\([\w."]+\), ?0\)$'::text)) THEN 'sum'::text
                    ELSE NULL::text
                END AS step
           FROM (((lineage_store.transformation way
             JOIN lineage_store.expression ON (((expression.unit_id = way.unit_id) AND (expression.no = way.expression_no))))
             CROSS JOIN LATERAL lower(
                CASE
                    WHEN (expression.text !~ '\('::text) THEN COALESCE(way.via, expression.text)
                    ELSE expression.text
                END) written(text))
             CROSS JOIN LATERAL regexp_replace(regexp_replace(written.text, '\s+'::text, ' '::text, 'g'::text), '^cast ?|( ?:: ?| as )(bigint|int|integer|numeric|decimal|float8?|double precision)( ?\([\d, ]+\))?(?=\)*$)'::text, ''::text, 'g'::text) bare(text))
        ), reached(indicator, is_additive, origin, id, is_summed) AS (
         SELECT declared.indicator,
            declared.is_additive,
            declared.column_name,
            declared.id,
            false AS "?column?"
           FROM declared
        UNION
         SELECT reached.indicator,
            reached.is_additive,
            reached.origin,
            ways.target_id,
            (reached.is_summed OR (ways.step = 'sum'::text))
           FROM (reached
             JOIN ways ON ((ways.source_id = reached.id)))
          WHERE (((ways.step = 'copy'::text) OR ((ways.step = 'sum'::text) AND reached.is_additive)) AND (NOT ((reached.indicator, ways.target_id) IN ( SELECT declared.indicator,
                    declared.id
                   FROM declared))))
        ), writes AS (
         SELECT heir.indicator,
            heir.is_additive,
            ways.unit_id,
            ways.mapping_no,
            ways.source_id,
            ways.target_id,
            ways.step,
            count(*) OVER (PARTITION BY heir.indicator, ways.unit_id, ways.mapping_no, ways.target_id) AS sources
           FROM (( SELECT DISTINCT reached.indicator,
                    reached.is_additive,
                    reached.id
                   FROM reached) heir
             JOIN ways ON ((ways.target_id = heir.id)))
          WHERE (NOT ((heir.indicator, heir.id) IN ( SELECT declared.indicator,
                    declared.id
                   FROM declared)))
        ), mixed(indicator, id) AS (
         SELECT writes.indicator,
            writes.target_id
           FROM writes
          WHERE ((((writes.step = 'copy'::text) OR ((writes.step = 'sum'::text) AND writes.is_additive AND (writes.sources = 1))) AND ((writes.indicator, writes.source_id) IN ( SELECT reached.indicator,
                    reached.id
                   FROM reached))) IS NOT TRUE)
        UNION
         SELECT writes.indicator,
            writes.target_id
           FROM (mixed
             JOIN writes ON (((writes.indicator = mixed.indicator) AND (writes.source_id = mixed.id))))
        ), cuts(indicator, id, filter_id, beside_id) AS (
         SELECT writes.indicator,
            writes.target_id,
            filter.source_id,
            kept.target_id
           FROM (((writes
             JOIN lineage_store.node target ON ((target.id = writes.target_id)))
             JOIN lineage_store.mapping_filter filter ON ((filter.target_id = target.table_id)))
             LEFT JOIN lineage_store.transformation kept ON (((kept.unit_id = writes.unit_id) AND (kept.mapping_no = writes.mapping_no) AND (kept.source_id = filter.source_id) AND (kept.kind = 0))))
        UNION
         SELECT writes.indicator,
            writes.target_id,
            cuts.filter_id,
            kept.target_id
           FROM ((cuts
             JOIN writes ON (((writes.indicator = cuts.indicator) AND (writes.source_id = cuts.id))))
             LEFT JOIN lineage_store.transformation kept ON (((kept.unit_id = writes.unit_id) AND (kept.mapping_no = writes.mapping_no) AND (kept.source_id = cuts.beside_id) AND (kept.kind = 0))))
        ), names AS (
         SELECT node.id,
            COALESCE(profiled.name, node.name) AS name
           FROM ((lineage_store.node
             LEFT JOIN lineage_store.warehouse ON (starts_with(node.name, (warehouse.database_name || '.'::text))))
             LEFT JOIN lineage_store.profiled_column profiled ON ((profiled.name = substr(node.name, (length(warehouse.database_name) + 2)))))
          WHERE (node.id = ANY (ARRAY( SELECT reached.id
                   FROM reached
                UNION
                 SELECT unnest(ARRAY[cuts.filter_id, cuts.beside_id]) AS unnest
                   FROM cuts)))
        ), filtered AS (
         SELECT cuts.indicator,
            cuts.id,
            string_agg(DISTINCT filter.name, ', '::text ORDER BY filter.name) AS filters,
                CASE
                    WHEN every((beside.name IS NOT NULL)) THEN array_agg(DISTINCT beside.name)
                    ELSE NULL::text[]
                END AS cut_by
           FROM ((cuts
             JOIN names filter ON ((filter.id = cuts.filter_id)))
             LEFT JOIN names beside ON ((beside.id = cuts.beside_id)))
          GROUP BY cuts.indicator, cuts.id
        ), heirs AS (
         SELECT reached.indicator,
            reached.id,
            names.name,
            bool_or(reached.is_summed) AS is_summed,
            string_agg(DISTINCT reached.origin, ', '::text ORDER BY reached.origin) AS origin,
            count(DISTINCT reached.origin) AS origins,
            every(
                CASE
                    WHEN (NOT reached.is_additive) THEN NULL::boolean
                    WHEN (own.is_float OR first.is_float) THEN (own.rough_total_hash = first.rough_total_hash)
                    ELSE (own.total_hash = first.total_hash)
                END) AS totals_agree
           FROM (((reached
             JOIN names USING (id))
             LEFT JOIN lineage_store.profiled_column own ON ((own.name = names.name)))
             LEFT JOIN lineage_store.profiled_column first ON ((first.name = reached.origin)))
          WHERE (NOT ((reached.indicator, reached.id) IN ( SELECT mixed.indicator,
                    mixed.id
                   FROM mixed
                UNION ALL
                 SELECT declared.indicator,
                    declared.id
                   FROM declared)))
          GROUP BY reached.indicator, reached.id, names.name
        )
 SELECT declared_measure.indicator,
    declared_measure.column_name,
    'declared'::text AS basis,
    (NULL::unknown COLLATE "C") AS origin,
    (NULL::unknown COLLATE "C") AS caveat,
    (NULL::text[] COLLATE "C") AS cut_by
   FROM lineage_store.declared_measure
UNION ALL
 SELECT heirs.indicator,
    heirs.name AS column_name,
        CASE
            WHEN heirs.is_summed THEN 'sum'::text
            ELSE 'copy'::text
        END AS basis,
    heirs.origin,
        CASE
            WHEN (heirs.origins > 1) THEN format('%s mixes the rows of %s'::text, heirs.name, heirs.origin)
            WHEN heirs.totals_agree THEN NULL::text
            WHEN (NOT heirs.totals_agree) THEN (format('%s has another total than %s'::text, heirs.name, heirs.origin) || COALESCE((', and its rows depend on '::text || filtered.filters), ''::text))
            ELSE ((('the rows of '::text || heirs.name) || ' depend on '::text) || filtered.filters)
        END AS caveat,
        CASE
            WHEN (heirs.origins = 1) THEN filtered.cut_by
            ELSE NULL::text[]
        END AS cut_by
   FROM (heirs
     LEFT JOIN filtered USING (indicator, id));


--
-- Name: indicator_columns; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.indicator_columns AS
 WITH held AS MATERIALIZED (
         SELECT inherited_measure.indicator,
            inherited_measure.column_name,
            inherited_measure.basis,
            inherited_measure.origin,
            inherited_measure.caveat,
            inherited_measure.cut_by
           FROM lineage_store.inherited_measure
        )
 SELECT held.indicator,
    held.column_name,
    held.basis,
    held.origin,
    held.caveat
   FROM held
UNION ALL
 SELECT indicator.name AS indicator,
    profiled.name AS column_name,
    'suggestion'::text AS basis,
    NULL::text AS origin,
    NULL::text AS caveat
   FROM (lineage_store.indicator
     JOIN lineage_store.profiled_column profiled ON ((strpos(regexp_replace((('_'::text || lower(profiled.sql_name)) || '_'::text), '\W'::text, '_'::text, 'g'::text), (('_'::text || indicator.name) || '_'::text)) > 0)))
  WHERE (profiled.is_number AND (NOT (profiled.name IN ( SELECT held.column_name
           FROM held))));


--
-- Name: VIEW indicator_columns; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.indicator_columns IS 'One row per column that holds an indicator, or whose name suggests that it does.';


--
-- Name: COLUMN indicator_columns.indicator; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.indicator_columns.indicator IS 'The name in lineage.indicators.';


--
-- Name: COLUMN indicator_columns.column_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.indicator_columns.column_name IS 'The column.';


--
-- Name: COLUMN indicator_columns.basis; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.indicator_columns.basis IS 'declared in the model; a copy or a sum, by lineage; or a suggestion, which no solution uses.';


--
-- Name: COLUMN indicator_columns.origin; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.indicator_columns.origin IS 'The declared columns that it comes from.';


--
-- Name: COLUMN indicator_columns.caveat; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.indicator_columns.caveat IS 'Why it may hold other rows than its origin does.';


--
-- Name: indicators; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.indicators AS
 SELECT indicator.name,
    indicator.unit,
    indicator.aggregate,
    indicator.formula,
    ARRAY( SELECT derived.text
           FROM lineage_store.formula derived
          WHERE ((derived.indicator = indicator.name) AND (derived.no > 0))
          ORDER BY derived.no) AS formulas
   FROM lineage_store.indicator;


--
-- Name: VIEW indicators; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.indicators IS 'One row per indicator that the model defines or uses.';


--
-- Name: COLUMN indicators.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.indicators.name IS 'In lower case.';


--
-- Name: COLUMN indicators.unit; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.indicators.unit IS 'As the model gives it.';


--
-- Name: COLUMN indicators.aggregate; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.indicators.aggregate IS 'How it aggregates. Only sum is rolled up.';


--
-- Name: COLUMN indicators.formula; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.indicators.formula IS 'As the model gives it.';


--
-- Name: COLUMN indicators.formulas; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.indicators.formulas IS 'That, and those derived from the others.';


--
-- Name: layer_rules; Type: TABLE; Schema: lineage; Owner: -
--

CREATE TABLE lineage.layer_rules (
    schema_name text NOT NULL,
    may_read text NOT NULL
);


--
-- Name: TABLE layer_rules; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON TABLE lineage.layer_rules IS 'What a schema may read besides itself. One with no row may read all. An edit holds at once.';


--
-- Name: COLUMN layer_rules.schema_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.layer_rules.schema_name IS 'A schema, or a LIKE pattern for several.';


--
-- Name: COLUMN layer_rules.may_read; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.layer_rules.may_read IS 'A schema, or a LIKE pattern for several.';


--
-- Name: schema_edge; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.schema_edge (
    source_id bigint NOT NULL,
    target_id bigint NOT NULL,
    weight double precision NOT NULL,
    kind text NOT NULL,
    CONSTRAINT schema_edge_check CHECK ((target_id <> source_id)),
    CONSTRAINT schema_edge_kind_check CHECK ((kind = ANY (ARRAY['data'::text, 'filter'::text])))
);


--
-- Name: layer_breaches; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.layer_breaches AS
 WITH forbidden AS MATERIALIZED (
         SELECT source_1.id AS source_id,
            target_1.id AS target_id,
            source_1.name AS source_schema,
            target_1.name AS target_schema
           FROM (((lineage_store.schema_edge edge_1
             JOIN lineage_store.node source_1 ON ((source_1.id = edge_1.source_id)))
             JOIN lineage_store.node target_1 ON ((target_1.id = edge_1.target_id)))
             JOIN lineage.layer_rules rule ON ((target_1.name ~~* rule.schema_name)))
          GROUP BY source_1.id, target_1.id, source_1.name, target_1.name
         HAVING (NOT bool_or((source_1.name ~~* rule.may_read)))
        )
 SELECT source.name AS source,
    target.name AS target,
    forbidden.source_schema,
    forbidden.target_schema,
    min(edge.kind) AS kind
   FROM (((forbidden
     JOIN lineage_store.node target ON ((target.parent_id = forbidden.target_id)))
     JOIN lineage_store.table_edge edge ON ((edge.target_id = target.id)))
     JOIN lineage_store.node source ON (((source.id = edge.source_id) AND (source.parent_id = forbidden.source_id))))
  GROUP BY source.name, target.name, forbidden.source_schema, forbidden.target_schema;


--
-- Name: VIEW layer_breaches; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.layer_breaches IS 'One row per table that reads a table which lineage.layer_rules do not allow it.';


--
-- Name: COLUMN layer_breaches.source; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.layer_breaches.source IS 'The table that is read.';


--
-- Name: COLUMN layer_breaches.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.layer_breaches.target IS 'The table that is filled from it.';


--
-- Name: COLUMN layer_breaches.source_schema; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.layer_breaches.source_schema IS 'The source''s schema.';


--
-- Name: COLUMN layer_breaches.target_schema; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.layer_breaches.target_schema IS 'The target''s schema.';


--
-- Name: COLUMN layer_breaches.kind; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.layer_breaches.kind IS 'data, or filter if no data flows.';


--
-- Name: table_level; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.table_level (
    table_name text NOT NULL COLLATE pg_catalog."C",
    level text NOT NULL,
    column_name text NOT NULL COLLATE pg_catalog."C",
    containment double precision NOT NULL,
    is_own boolean NOT NULL,
    has_strays boolean NOT NULL,
    rival text,
    key_sql text NOT NULL,
    label_sql text NOT NULL,
    joins text[] NOT NULL
);


--
-- Name: level_columns; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.level_columns AS
 SELECT placed.table_name,
    placed.level,
    placed.column_name,
    placed.containment,
    (NOT placed.is_own) AS rolled_up
   FROM lineage_store.table_level placed;


--
-- Name: VIEW level_columns; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.level_columns IS 'One row per profiled table and level that its rows can be grouped by.';


--
-- Name: COLUMN level_columns.table_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.level_columns.table_name IS 'The table or view in the warehouse.';


--
-- Name: COLUMN level_columns.level; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.level_columns.level IS 'Such as geo.country.';


--
-- Name: COLUMN level_columns.column_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.level_columns.column_name IS 'The column that gives the level.';


--
-- Name: COLUMN level_columns.containment; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.level_columns.containment IS 'The estimated share of the column''s distinct values that are members of its own level.';


--
-- Name: COLUMN level_columns.rolled_up; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.level_columns.rolled_up IS 'True if its own level is a finer one.';


--
-- Name: loads; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.loads AS
 SELECT load.id,
    load.source_name,
    load.started_at,
    load.finished_at,
    load.status,
    load.action,
    load.error
   FROM lineage_store.load;


--
-- Name: VIEW loads; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.loads IS 'One row per load, removal or rebuild. One that was killed leaves no row.';


--
-- Name: COLUMN loads.id; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.loads.id IS 'Grows in the order in which loads were published.';


--
-- Name: COLUMN loads.source_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.loads.source_name IS 'The source. NULL for a rebuild.';


--
-- Name: COLUMN loads.started_at; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.loads.started_at IS 'When it got its turn to write.';


--
-- Name: COLUMN loads.finished_at; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.loads.finished_at IS 'When it ended.';


--
-- Name: COLUMN loads.status; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.loads.status IS 'succeeded, or failed and changed nothing.';


--
-- Name: COLUMN loads.action; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.loads.action IS 'load (also a refresh), remove or rebuild.';


--
-- Name: COLUMN loads.error; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.loads.error IS 'Why it failed.';


--
-- Name: local_feed; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.local_feed (
    unit_id integer NOT NULL,
    local_id bigint NOT NULL,
    target_id bigint NOT NULL
);


--
-- Name: mapping_classes; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.mapping_classes AS
 SELECT target.name AS target,
        CASE
            WHEN (((mapping.traits)::integer & (8 | 16)) <> 0) THEN 'black box'::text
            WHEN (((mapping.traits)::integer & 4) <> 0) THEN 'context-free aggregator'::text
            WHEN (((mapping.traits)::integer & (2 | 32)) <> 0) THEN 'key-preserving aggregator'::text
            WHEN (((mapping.traits)::integer & 1) <> 0) THEN 'dispatcher'::text
            ELSE 'filter'::text
        END AS class,
    statement.file,
    statement.line,
    statement.id AS statement_id
   FROM ((( SELECT mapping_1.unit_id,
            mapping_1.no,
            mapping_1.statement_id,
            mapping_1.traits,
            mapping_1.target_id
           FROM lineage_store.mapping mapping_1
          WHERE (mapping_1.target_id > 0)
        UNION
         SELECT mapping_1.unit_id,
            mapping_1.no,
            mapping_1.statement_id,
            mapping_1.traits,
            feed.target_id
           FROM (lineage_store.mapping mapping_1
             JOIN lineage_store.local_feed feed ON ((feed.local_id = mapping_1.target_id)))) mapping
     JOIN lineage_store.node target ON ((target.id = mapping.target_id)))
     JOIN lineage_store.statement ON ((statement.id = mapping.statement_id)));


--
-- Name: VIEW mapping_classes; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.mapping_classes IS 'One row per mapping: a statement, or a branch of one, that writes a table.';


--
-- Name: COLUMN mapping_classes.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.mapping_classes.target IS 'The table written; for a temporary one, each lasting table that it feeds.';


--
-- Name: COLUMN mapping_classes.class; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.mapping_classes.class IS 'filter: each row gives one row or none. dispatcher: any number, as in a join. key-preserving aggregator: each group gives a row that shows its key. context-free aggregator: one that does not. black box: a row may depend on any other, as with a window, limit or volatile function.';


--
-- Name: COLUMN mapping_classes.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.mapping_classes.file IS 'The file, relative to its source''s root.';


--
-- Name: COLUMN mapping_classes.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.mapping_classes.line IS 'The line on which the statement starts.';


--
-- Name: COLUMN mapping_classes.statement_id; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.mapping_classes.statement_id IS 'The id in lineage.statements.';


--
-- Name: naming_rules; Type: TABLE; Schema: lineage; Owner: -
--

CREATE TABLE lineage.naming_rules (
    schema_name text NOT NULL,
    kind text NOT NULL,
    pattern text NOT NULL,
    CONSTRAINT naming_rules_kind_check CHECK ((kind = ANY (ARRAY['table'::text, 'view'::text, 'column'::text, 'routine'::text]))),
    CONSTRAINT naming_rules_pattern_check CHECK (((''::text ~* pattern) IS NOT NULL))
);


--
-- Name: TABLE naming_rules; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON TABLE lineage.naming_rules IS 'How objects must be named. An edit holds at once.';


--
-- Name: COLUMN naming_rules.schema_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.naming_rules.schema_name IS 'A schema, or a LIKE pattern for several.';


--
-- Name: COLUMN naming_rules.kind; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.naming_rules.kind IS 'table, view, column or routine.';


--
-- Name: COLUMN naming_rules.pattern; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.naming_rules.pattern IS 'A regular expression for the last part of the name, in any case, such as ^(dim|fact)_.';


--
-- Name: naming_breaches; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.naming_breaches AS
 WITH ruled AS (
         SELECT holder_1.id AS schema_id,
            rule.kind,
            rule.pattern
           FROM (lineage.naming_rules rule
             JOIN lineage_store.node holder_1 ON ((holder_1.name ~~* rule.schema_name)))
          WHERE (holder_1.kind = 'schema'::text)
        )
 SELECT node.name,
    node.kind,
    string_agg(DISTINCT ruled.pattern, ' or '::text ORDER BY ruled.pattern) AS pattern,
    node.file,
    node.line
   FROM ((lineage_store.node
     JOIN lineage_store.node holder ON ((holder.id = node.parent_id)))
     JOIN ruled ON (((ruled.kind = node.kind) AND (ruled.schema_id =
        CASE holder.kind
            WHEN 'schema'::text THEN holder.id
            ELSE holder.parent_id
        END))))
  WHERE ((NOT node.deduced) AND (node.name !~~ '%.*'::text))
  GROUP BY node.name, node.kind, node.file, node.line
 HAVING (NOT bool_or(((btrim(substr(node.name, (length(holder.name) + 2)), '"'::text) COLLATE "default") ~* ruled.pattern)));


--
-- Name: VIEW naming_breaches; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.naming_breaches IS 'One row per object whose name fits none of the lineage.naming_rules for its schema and kind.';


--
-- Name: COLUMN naming_breaches.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.naming_breaches.name IS 'The object.';


--
-- Name: COLUMN naming_breaches.kind; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.naming_breaches.kind IS 'table, view, column or routine.';


--
-- Name: COLUMN naming_breaches.pattern; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.naming_breaches.pattern IS 'The patterns that it should fit.';


--
-- Name: COLUMN naming_breaches.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.naming_breaches.file IS 'The file that defines it.';


--
-- Name: COLUMN naming_breaches.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.naming_breaches.line IS 'The line in that file.';


--
-- Name: neutral_functions; Type: TABLE; Schema: lineage; Owner: -
--

CREATE TABLE lineage.neutral_functions (
    name text NOT NULL
);


--
-- Name: TABLE neutral_functions; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON TABLE lineage.neutral_functions IS 'Functions that do not lower a weight. Edit the rows, then CALL lineage.rebuild().';


--
-- Name: COLUMN neutral_functions.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.neutral_functions.name IS 'The function as the code names it, without its schema; or an operator, cast or case.';


--
-- Name: doubted_node; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.doubted_node AS
 WITH doubt AS NOT MATERIALIZED (
         SELECT statement.unit_id,
            statement.id,
            statement.file,
            statement.line,
            statement.routine,
            statement.status,
            statement.error,
            statement.sql
           FROM lineage_store.statement
          WHERE ((statement.error IS NOT NULL) AND (statement.status = ANY (ARRAY['partial'::text, 'failed'::text])))
        )
 SELECT mapping.target_id AS node_id
   FROM (doubt
     JOIN lineage_store.mapping ON ((mapping.statement_id = doubt.id)))
UNION ALL
 SELECT feed.target_id AS node_id
   FROM ((doubt
     JOIN lineage_store.mapping ON ((mapping.statement_id = doubt.id)))
     JOIN lineage_store.local_feed feed ON ((feed.local_id = mapping.target_id)))
UNION ALL
 SELECT node.id AS node_id
   FROM (doubt
     JOIN lineage_store.node ON ((node.name = COALESCE(doubt.routine, doubt.file))))
  WHERE ((node.table_id IS NULL) AND (node.kind <> ALL (ARRAY['schema'::text, 'database'::text])));


--
-- Name: objects; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.objects AS
 SELECT node.name,
    node.kind,
    parent.name AS parent,
    node.deduced,
    node.data_type,
    node.file,
    node.line,
    (node.id IN ( SELECT doubted_node.node_id
           FROM lineage_store.doubted_node)) AS partial
   FROM (lineage_store.node
     LEFT JOIN lineage_store.node parent ON ((parent.id = node.parent_id)));


--
-- Name: VIEW objects; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.objects IS 'One row per object that the code defines or uses. Unique on name and kind.';


--
-- Name: COLUMN objects.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.objects.name IS 'In lower case and without quotes, such as dw.sales.gross. Files and scripts keep their paths.';


--
-- Name: COLUMN objects.kind; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.objects.kind IS 'database, schema, table, view, report, column or file; or for code: package, routine, script, job (of an ETL tool) or query (of an application).';


--
-- Name: COLUMN objects.parent; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.objects.parent IS 'The name of the object that holds it.';


--
-- Name: COLUMN objects.deduced; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.objects.deduced IS 'True if no source defines it, and it is known from its uses only.';


--
-- Name: COLUMN objects.data_type; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.objects.data_type IS 'A column''s type, where DDL gives one.';


--
-- Name: COLUMN objects.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.objects.file IS 'The file that defines it; for a deduced object, one that uses it.';


--
-- Name: COLUMN objects.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.objects.line IS 'The line in that file.';


--
-- Name: COLUMN objects.partial; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.objects.partial IS 'True if a statement that writes it, or one inside it, was not fully understood.';


--
-- Name: known_problem; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.known_problem (
    key text NOT NULL,
    since_load integer NOT NULL
);


--
-- Name: problems; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.problems AS
 SELECT source.name AS source_name,
    statement.file,
    statement.line,
    statement.routine,
        CASE
            WHEN (statement.status = ANY (ARRAY['partial'::text, 'failed'::text])) THEN statement.status
            ELSE 'clash'::text
        END AS status,
    statement.error,
    statement.sql,
    statement.id AS statement_id,
    known.since_load
   FROM (((lineage_store.statement
     JOIN lineage_store.unit ON ((unit.id = statement.unit_id)))
     JOIN lineage_store.source ON ((source.id = unit.source_id)))
     LEFT JOIN lineage_store.known_problem known ON ((known.key = lineage_store.problem_key(source.name, statement.file, statement.status, statement.sql))))
  WHERE (statement.error IS NOT NULL);


--
-- Name: VIEW problems; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.problems IS 'One row per statement that was not fully understood, or whose definition clashes.';


--
-- Name: COLUMN problems.source_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.problems.source_name IS 'The source that it was loaded with.';


--
-- Name: COLUMN problems.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.problems.file IS 'The file, relative to its source''s root.';


--
-- Name: COLUMN problems.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.problems.line IS 'The line on which it starts.';


--
-- Name: COLUMN problems.routine; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.problems.routine IS 'The routine that it is inside, if any.';


--
-- Name: COLUMN problems.status; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.problems.status IS 'partial, failed or clash.';


--
-- Name: COLUMN problems.error; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.problems.error IS 'The cause.';


--
-- Name: COLUMN problems.sql; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.problems.sql IS 'Its text, without passwords.';


--
-- Name: COLUMN problems.statement_id; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.problems.statement_id IS 'The id in lineage.statements.';


--
-- Name: COLUMN problems.since_load; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.problems.since_load IS 'The id of the load with which it came.';


--
-- Name: closure_dep; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.closure_dep (
    dep_id bigint NOT NULL,
    node_id bigint NOT NULL,
    graph_id smallint NOT NULL
);


--
-- Name: closure_depc; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.closure_depc (
    depc_id bigint NOT NULL,
    graph_id smallint NOT NULL,
    size integer NOT NULL,
    dep_ids bigint[] NOT NULL
);
ALTER TABLE ONLY lineage_store.closure_depc ALTER COLUMN dep_ids SET STATISTICS 1;
ALTER TABLE ONLY lineage_store.closure_depc ALTER COLUMN dep_ids SET STORAGE EXTERNAL;


--
-- Name: closure_node; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.closure_node (
    node_id bigint NOT NULL,
    dep_id bigint NOT NULL,
    depc_id bigint NOT NULL,
    graph_id smallint NOT NULL
);


--
-- Name: reachable; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.reachable AS
 SELECT source.name AS source,
    target.name AS target
   FROM ((((lineage_store.closure_node node
     JOIN lineage_store.closure_depc depc ON ((depc.depc_id = node.depc_id)))
     JOIN lineage_store.closure_dep dep ON (((depc.dep_ids && ARRAY[dep.dep_id, (0)::bigint]) AND (depc.dep_ids && ARRAY[(0)::bigint, dep.dep_id]) AND (dep.dep_id = ANY (
        CASE
            WHEN (depc.size > 0) THEN depc.dep_ids
            ELSE lineage_store.walked_upstream((depc.graph_id)::integer, depc.depc_id)
        END)))))
     JOIN lineage_store.node source ON ((source.id = dep.node_id)))
     JOIN lineage_store.node target ON ((target.id = node.node_id)))
  WHERE ((node.graph_id = ANY (ARRAY[1, 2])) AND (dep.graph_id = ANY (ARRAY[1, 2])) AND (dep.node_id <> node.node_id) AND
        CASE
            WHEN (depc.size = 1) THEN true
            WHEN (EXISTS ( SELECT
               FROM lineage_store.closure_dep
              WHERE (closure_dep.node_id = dep.node_id)
             OFFSET 32)) THEN (NOT (EXISTS ( SELECT
               FROM unnest(depc.dep_ids) earlier(id)
              WHERE ((earlier.id < dep.dep_id) AND (EXISTS ( SELECT
                       FROM lineage_store.closure_dep
                      WHERE ((closure_dep.node_id = dep.node_id) AND (closure_dep.dep_id = earlier.id))
                     OFFSET 0))))))
            ELSE (NOT (depc.dep_ids && ARRAY( SELECT earlier.dep_id
               FROM lineage_store.closure_dep earlier
              WHERE ((earlier.node_id = dep.node_id) AND (earlier.dep_id < dep.dep_id)))))
        END);


--
-- Name: VIEW reachable; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.reachable IS 'One row per pair of columns, or of tables, that a path of data edges joins.';


--
-- Name: COLUMN reachable.source; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.reachable.source IS 'The column or table at the start of the path.';


--
-- Name: COLUMN reachable.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.reachable.target IS 'The column or table at its end.';


--
-- Name: read; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.read (
    statement_id bigint NOT NULL,
    source_id bigint NOT NULL,
    target_id bigint,
    unit_id integer NOT NULL
);


--
-- Name: reads; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.reads AS
 WITH named AS NOT MATERIALIZED (
         SELECT source.name AS source,
            source_table.name AS source_table,
            statement.file,
            statement.line,
            read.statement_id,
            read.target_id
           FROM (((lineage_store.read
             JOIN lineage_store.node source ON ((source.id = read.source_id)))
             LEFT JOIN lineage_store.node source_table ON ((source_table.id = source.table_id)))
             LEFT JOIN lineage_store.statement ON ((statement.id = read.statement_id)))
        )
 SELECT used.source,
    used.target,
    used.file,
    used.line,
    used.source_table,
    used.target AS target_table,
    used.statement_id
   FROM ( SELECT named.source,
            named.source_table,
            named.file,
            named.line,
            named.statement_id,
            named.target_id,
            target.name AS target
           FROM (named
             JOIN lineage_store.node target ON ((target.id = named.target_id)))
        UNION ALL
         SELECT named.source,
            named.source_table,
            named.file,
            named.line,
            named.statement_id,
            named.target_id,
            target.name
           FROM ((named
             JOIN lineage_store.local_feed feed ON ((feed.local_id = named.target_id)))
             JOIN lineage_store.node target ON ((target.id = feed.target_id)))
          WHERE (NOT (EXISTS ( SELECT
                   FROM lineage_store.local_feed earlier
                  WHERE (((earlier.local_id = feed.local_id) AND (earlier.target_id = feed.target_id)) AND (earlier.unit_id < feed.unit_id)))))
        UNION ALL
         SELECT named.source,
            named.source_table,
            named.file,
            named.line,
            named.statement_id,
            named.target_id,
            NULL::text
           FROM named
          WHERE (((named.target_id IS NULL) OR (named.target_id < 0)) AND (NOT (EXISTS ( SELECT
                   FROM lineage_store.local_feed
                  WHERE (local_feed.local_id = named.target_id)))))) used;


--
-- Name: VIEW reads; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.reads IS 'One row per column that a statement names or reaches by a star, with the table that it writes.';


--
-- Name: COLUMN reads.source; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.reads.source IS 'The column.';


--
-- Name: COLUMN reads.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.reads.target IS 'The table written; for a temporary one, each lasting table that it feeds. NULL if there is none.';


--
-- Name: COLUMN reads.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.reads.file IS 'The file, relative to its source''s root.';


--
-- Name: COLUMN reads.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.reads.line IS 'The line on which the statement starts.';


--
-- Name: COLUMN reads.source_table; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.reads.source_table IS 'The column''s table.';


--
-- Name: COLUMN reads.target_table; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.reads.target_table IS 'The same as target.';


--
-- Name: COLUMN reads.statement_id; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.reads.statement_id IS 'The id in lineage.statements.';


--
-- Name: job_touch; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.job_touch (
    job text NOT NULL,
    node_id bigint NOT NULL,
    writes boolean NOT NULL
);


--
-- Name: job_need; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.job_need AS
 SELECT reading.job,
    writing.job AS needs,
    reading.node_id,
    (own.job IS NOT NULL) AS is_shared
   FROM ((lineage_store.job_touch reading
     JOIN lineage_store.job_touch writing ON (((writing.node_id = reading.node_id) AND writing.writes AND (writing.job <> reading.job))))
     LEFT JOIN lineage_store.job_touch own ON ((((own.job = reading.job) AND (own.node_id = reading.node_id)) AND own.writes)))
  WHERE (NOT reading.writes);


--
-- Name: job_wait; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.job_wait (
    job text NOT NULL,
    awaited text NOT NULL
);


--
-- Name: job_order; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.job_order AS
 SELECT job_wait.job,
    job_wait.awaited AS needs,
    NULL::bigint AS node_id
   FROM lineage_store.job_wait
UNION ALL
 SELECT job_need.job,
    job_need.needs,
    job_need.node_id
   FROM lineage_store.job_need
  WHERE (NOT job_need.is_shared);


--
-- Name: schedule_cycles; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.schedule_cycles AS
 WITH found AS MATERIALIZED (
         SELECT jsonb_object_agg(job_places.job, job_places.cycle) AS cycles
           FROM lineage_store.job_places() job_places(job, step, cycle)
        )
 SELECT (found.cycles ->> job_order.job) AS cycle,
    job_order.job,
    job_order.needs,
    node.name AS object
   FROM ((lineage_store.job_order
     JOIN found ON (((found.cycles ->> job_order.job) = (found.cycles ->> job_order.needs))))
     LEFT JOIN lineage_store.node ON ((node.id = job_order.node_id)));


--
-- Name: VIEW schedule_cycles; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.schedule_cycles IS 'One row per dependency between jobs that need each other, so that no order is right.';


--
-- Name: COLUMN schedule_cycles.cycle; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_cycles.cycle IS 'The first name among the jobs of the cycle.';


--
-- Name: COLUMN schedule_cycles.job; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_cycles.job IS 'The job that should run later.';


--
-- Name: COLUMN schedule_cycles.needs; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_cycles.needs IS 'The job that should run earlier.';


--
-- Name: COLUMN schedule_cycles.object; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_cycles.object IS 'What the one reads and the other writes. NULL if it is the schedule that says so.';


--
-- Name: schedule_gaps; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.schedule_gaps AS
 WITH RECURSIVE wait(job, awaited) AS (
         SELECT job_wait.job,
            job_wait.awaited
           FROM lineage_store.job_wait
        UNION
         SELECT wait.job,
            earlier.awaited
           FROM (wait
             JOIN lineage_store.job_wait earlier ON ((earlier.job = wait.awaited)))
        )
 SELECT need.job,
    need.needs,
    node.name AS object
   FROM (lineage_store.job_need need
     JOIN lineage_store.node ON ((node.id = need.node_id)))
  WHERE ((NOT (EXISTS ( SELECT
           FROM wait
          WHERE ((wait.job = need.job) AND (wait.awaited = need.needs))))) AND (NOT (EXISTS ( SELECT
           FROM wait
          WHERE (((wait.job = need.needs) AND (wait.awaited = need.job)) AND need.is_shared)))));


--
-- Name: VIEW schedule_gaps; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.schedule_gaps IS 'One row per job that reads what another job writes, without waiting for that job directly or through others. Calls and views are followed.';


--
-- Name: COLUMN schedule_gaps.job; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_gaps.job IS 'The job that reads.';


--
-- Name: COLUMN schedule_gaps.needs; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_gaps.needs IS 'The job that writes.';


--
-- Name: COLUMN schedule_gaps.object; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_gaps.object IS 'The table or file.';


--
-- Name: schedule_order; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.schedule_order AS
 SELECT place.job,
    place.step,
    place.cycle
   FROM lineage_store.job_places() place(job, step, cycle);


--
-- Name: VIEW schedule_order; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.schedule_order IS 'One row per job, in an order that keeps the schedule''s dependencies and closes its gaps, except those between jobs that both write the object.';


--
-- Name: COLUMN schedule_order.job; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_order.job IS 'The job.';


--
-- Name: COLUMN schedule_order.step; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_order.step IS 'From 1. The jobs of a step need only earlier steps, unless they are in a cycle.';


--
-- Name: COLUMN schedule_order.cycle; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_order.cycle IS 'If no order is right for it, the first name among the jobs of its cycle.';


--
-- Name: job; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.job (
    name text NOT NULL,
    file text NOT NULL,
    line integer NOT NULL,
    doubt text
);


--
-- Name: job_run; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.job_run (
    job text NOT NULL,
    name text,
    shape_id bigint,
    actor_ids bigint[] DEFAULT '{}'::bigint[] NOT NULL,
    CONSTRAINT job_run_check CHECK (((name IS NULL) <> (shape_id IS NULL)))
);


--
-- Name: shape; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.shape (
    id bigint NOT NULL,
    text text NOT NULL,
    dialect text NOT NULL,
    database_name text,
    search_path text,
    file text NOT NULL,
    line bigint NOT NULL,
    error text,
    parser text DEFAULT ''::text NOT NULL,
    questions text DEFAULT '[]'::text NOT NULL,
    answers text DEFAULT ''::text NOT NULL
);


--
-- Name: schedule_problems; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.schedule_problems AS
 SELECT job.name AS job,
    problem.error,
    job.file,
    job.line
   FROM (( SELECT job_1.name,
            job_1.doubt
           FROM lineage_store.job job_1
          WHERE (job_1.doubt IS NOT NULL)
        UNION
         SELECT job_run.job,
                CASE cardinality(job_run.actor_ids)
                    WHEN 0 THEN format('no source has a script or routine %s'::text, job_run.name)
                    ELSE format('%s fits %s scripts or routines; all of them count'::text, job_run.name, cardinality(job_run.actor_ids))
                END AS format
           FROM lineage_store.job_run
          WHERE ((job_run.name IS NOT NULL) AND (cardinality(job_run.actor_ids) <> 1))
        UNION
         SELECT run.job,
            shape.error
           FROM (lineage_store.job_run run
             JOIN lineage_store.shape ON ((shape.id = run.shape_id)))
          WHERE (shape.error IS NOT NULL)) problem(job, error)
     JOIN lineage_store.job ON ((job.name = problem.job)));


--
-- Name: VIEW schedule_problems; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.schedule_problems IS 'One row per job whose work or dependencies are not fully known, and cause.';


--
-- Name: COLUMN schedule_problems.job; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_problems.job IS 'The job.';


--
-- Name: COLUMN schedule_problems.error; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_problems.error IS 'The cause.';


--
-- Name: COLUMN schedule_problems.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_problems.file IS 'The schedule''s file.';


--
-- Name: COLUMN schedule_problems.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schedule_problems.line IS 'The line that first names the job.';


--
-- Name: schema_edges; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.schema_edges AS
 SELECT source.name AS source,
    target.name AS target,
    edge.kind,
    edge.weight
   FROM ((lineage_store.schema_edge edge
     JOIN lineage_store.node source ON ((source.id = edge.source_id)))
     JOIN lineage_store.node target ON ((target.id = edge.target_id)));


--
-- Name: VIEW schema_edges; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.schema_edges IS 'One row per pair of schemas and kind of edge (R3).';


--
-- Name: COLUMN schema_edges.source; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schema_edges.source IS 'The schema that is read.';


--
-- Name: COLUMN schema_edges.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schema_edges.target IS 'The schema that is written.';


--
-- Name: COLUMN schema_edges.kind; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schema_edges.kind IS 'data: values flow. filter: the source decides which rows there are.';


--
-- Name: COLUMN schema_edges.weight; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.schema_edges.weight IS 'The mean of the table edges of that kind.';


--
-- Name: scores; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.scores AS
 SELECT node.name,
    ((COALESCE(sums.data_in, (0)::numeric) / NULLIF(sums.data_both, (0)::numeric)))::double precision AS lld,
    ((COALESCE(sums.all_in, (0)::numeric) / NULLIF(sums.all_both, (0)::numeric)))::double precision AS lid,
    node.kind
   FROM (lineage_store.node
     CROSS JOIN LATERAL ( SELECT sum((edge.weight)::numeric) FILTER (WHERE (edge.is_incoming AND (edge.kind = 'data'::text))) AS data_in,
            sum((edge.weight)::numeric) FILTER (WHERE (edge.kind = 'data'::text)) AS data_both,
            sum((edge.weight)::numeric) FILTER (WHERE edge.is_incoming) AS all_in,
            sum((edge.weight)::numeric) AS all_both
           FROM ( SELECT (column_edge.target_id = node.id) AS "?column?",
                    'data'::text AS "?column?",
                    column_edge.weight
                   FROM lineage_store.column_edge
                  WHERE ((node.kind = 'column'::text) AND ((column_edge.source_id = node.id) OR (column_edge.target_id = node.id)))
                UNION ALL
                 SELECT false,
                    'filter'::text,
                    max(mapping_filter.weight) AS max
                   FROM lineage_store.mapping_filter
                  WHERE ((node.kind = 'column'::text) AND (mapping_filter.source_id = node.id))
                  GROUP BY mapping_filter.target_id
                UNION ALL
                 SELECT (table_edge.target_id = node.id),
                    table_edge.kind,
                    table_edge.weight
                   FROM lineage_store.table_edge
                  WHERE ((node.kind <> 'column'::text) AND ((table_edge.source_id = node.id) OR (table_edge.target_id = node.id)))
                UNION ALL
                 SELECT (schema_edge.target_id = node.id),
                    schema_edge.kind,
                    schema_edge.weight
                   FROM lineage_store.schema_edge
                  WHERE ((node.kind = 'schema'::text) AND ((schema_edge.source_id = node.id) OR (schema_edge.target_id = node.id)))) edge(is_incoming, kind, weight)) sums)
  WHERE (node.kind = ANY (ARRAY['column'::text, 'table'::text, 'view'::text, 'report'::text, 'schema'::text]));


--
-- Name: VIEW scores; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.scores IS 'One row per column, table, view, report or schema: incoming weight / (incoming + outgoing weight). 0 is a pure source, 1 a pure consumer, NULL has no edges.';


--
-- Name: COLUMN scores.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.scores.name IS 'The object.';


--
-- Name: COLUMN scores.lld; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.scores.lld IS 'Local lineage dependency, over data edges.';


--
-- Name: COLUMN scores.lid; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.scores.lid IS 'Local impact dependency, over data and filter edges.';


--
-- Name: COLUMN scores.kind; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.scores.kind IS 'Its kind, as in lineage.objects.';


--
-- Name: settings; Type: TABLE; Schema: lineage; Owner: -
--

CREATE TABLE lineage.settings (
    closure_budget bigint DEFAULT 50000000 NOT NULL,
    CONSTRAINT settings_closure_budget_check CHECK ((closure_budget >= 0))
);


--
-- Name: TABLE settings; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON TABLE lineage.settings IS 'One row of settings. Edit it, then CALL lineage.rebuild().';


--
-- Name: COLUMN settings.closure_budget; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.settings.closure_budget IS 'The most pointers that one graph''s closure may take. Past it, queries walk the edges instead, until the budget is raised, the graph loses a tenth of its edges, or a rebuild.';


--
-- Name: statements; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.statements AS
 SELECT statement.id,
    source.name AS source_name,
    statement.file,
    statement.line,
    statement.routine,
    statement.status,
    statement.error,
    statement.sql
   FROM ((lineage_store.statement
     JOIN lineage_store.unit ON ((unit.id = statement.unit_id)))
     JOIN lineage_store.source ON ((source.id = unit.source_id)));


--
-- Name: VIEW statements; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.statements IS 'One row per statement, those inside routines too. The parse rate is parsed / (parsed + partial + failed).';


--
-- Name: COLUMN statements.id; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.statements.id IS 'The same from load to load, while the statement stays in its place.';


--
-- Name: COLUMN statements.source_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.statements.source_name IS 'The source that it was loaded with.';


--
-- Name: COLUMN statements.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.statements.file IS 'The file, relative to its source''s root.';


--
-- Name: COLUMN statements.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.statements.line IS 'The line on which it starts.';


--
-- Name: COLUMN statements.routine; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.statements.routine IS 'The routine, job or query that it is a part of, if any.';


--
-- Name: COLUMN statements.status; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.statements.status IS 'parsed: fully understood. partial: some lineage is missing or guessed. failed: not read. skipped: known to move no data.';


--
-- Name: COLUMN statements.error; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.statements.error IS 'Why it is partial or failed, or the definition that it clashes with.';


--
-- Name: COLUMN statements.sql; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.statements.sql IS 'Its text, without passwords. For a routine, the part before the body.';


--
-- Name: table_edges; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.table_edges AS
 SELECT source.name AS source,
    target.name AS target,
    edge.kind,
    edge.weight
   FROM ((lineage_store.table_edge edge
     JOIN lineage_store.node source ON ((source.id = edge.source_id)))
     JOIN lineage_store.node target ON ((target.id = edge.target_id)));


--
-- Name: VIEW table_edges; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.table_edges IS 'One row per pair of tables and kind of edge (R2 and R3).';


--
-- Name: COLUMN table_edges.source; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.table_edges.source IS 'The table, view or file that is read.';


--
-- Name: COLUMN table_edges.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.table_edges.target IS 'The table, view or file that is written.';


--
-- Name: COLUMN table_edges.kind; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.table_edges.kind IS 'data: values flow. filter: the source decides which rows there are.';


--
-- Name: COLUMN table_edges.weight; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.table_edges.weight IS 'For data, the mean of the column edges. For filter, the mean of the largest Wf and Wt.';


--
-- Name: tag_stopping_functions; Type: TABLE; Schema: lineage; Owner: -
--

CREATE TABLE lineage.tag_stopping_functions (
    name text NOT NULL
);


--
-- Name: TABLE tag_stopping_functions; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON TABLE lineage.tag_stopping_functions IS 'Functions whose result does not carry the tags of their arguments. An edit holds at once.';


--
-- Name: COLUMN tag_stopping_functions.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.tag_stopping_functions.name IS 'The function as the code names it, without its schema.';


--
-- Name: tags; Type: TABLE; Schema: lineage; Owner: -
--

CREATE TABLE lineage.tags (
    name text NOT NULL,
    tag text NOT NULL,
    cleared boolean DEFAULT false NOT NULL,
    CONSTRAINT tags_tag_check CHECK ((tag <> ''::text))
);


--
-- Name: TABLE tags; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON TABLE lineage.tags IS 'The tags set by hand. Edit the rows, or use dwlineage tag.';


--
-- Name: COLUMN tags.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.tags.name IS 'The full name of a column, table or schema.';


--
-- Name: COLUMN tags.tag; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.tags.tag IS 'Any text, such as pii.';


--
-- Name: COLUMN tags.cleared; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.tags.cleared IS 'True if the object is known not to carry the tag, which stops there.';


--
-- Name: flow; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.flow (
    unit_id integer NOT NULL,
    mapping_no integer NOT NULL,
    source_id bigint,
    target_id bigint NOT NULL,
    expression_no integer NOT NULL,
    kind smallint NOT NULL,
    role smallint NOT NULL,
    columns integer NOT NULL,
    constants integer NOT NULL,
    predicates integer NOT NULL,
    functions text[] NOT NULL,
    through text[] DEFAULT '{}'::text[] NOT NULL
);


--
-- Name: tagged; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.tagged AS
 WITH RECURSIVE marked AS (
         SELECT tags.name AS origin,
            tags.tag,
            tags.cleared,
            part.id
           FROM ((lineage.tags
             JOIN lineage_store.node named ON ((named.name = tags.name)))
             CROSS JOIN LATERAL ( SELECT named.id
                  WHERE (named.kind = 'column'::text)
                UNION ALL
                 SELECT node_1.id
                   FROM lineage_store.node node_1
                  WHERE ((node_1.parent_id = named.id) AND (node_1.kind = 'column'::text))
                UNION ALL
                 SELECT node_1.id
                   FROM (lineage_store.node holder
                     JOIN lineage_store.node node_1 ON ((node_1.parent_id = holder.id)))
                  WHERE ((holder.parent_id = named.id) AND (node_1.kind = 'column'::text))) part)
        ), open_step AS MATERIALIZED (
         SELECT flow.source_id,
            flow.target_id
           FROM lineage_store.flow
          WHERE (NOT (flow.through && ARRAY( SELECT lower(tag_stopping_functions.name) AS lower
                   FROM lineage.tag_stopping_functions)))
        UNION
         SELECT step.source_id,
            step.target_id
           FROM lineage_store.local_step step
          WHERE (step.inward IS NOT NULL)
        ), reached(node_id, column_id, tag, origin) AS (
         SELECT marked.id,
            marked.id,
            marked.tag,
            marked.origin
           FROM marked
          WHERE ((NOT marked.cleared) AND (NOT ((marked.id, marked.tag) IN ( SELECT marked_1.id,
                    marked_1.tag
                   FROM marked marked_1
                  WHERE marked_1.cleared))))
        UNION
         SELECT step.target_id,
                CASE
                    WHEN (step.target_id > 0) THEN step.target_id
                    ELSE reached_1.column_id
                END AS column_id,
            reached_1.tag,
            reached_1.origin
           FROM (reached reached_1
             JOIN open_step step ON ((step.source_id = reached_1.node_id)))
          WHERE ((NOT ((step.target_id, reached_1.tag) IN ( SELECT marked.id,
                    marked.tag
                   FROM marked
                  WHERE marked.cleared))) AND ((step.target_id < 0) OR (EXISTS ( SELECT
                   FROM lineage_store.column_edge edge
                  WHERE ((edge.source_id = reached_1.column_id) AND (edge.target_id = step.target_id))))))
        )
 SELECT node.name,
    reached.tag,
    reached.origin
   FROM (reached
     JOIN lineage_store.node ON ((node.id = reached.node_id)));


--
-- Name: VIEW tagged; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.tagged IS 'One row per column that carries a tag, and object that it has it from.';


--
-- Name: COLUMN tagged.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.tagged.name IS 'The column.';


--
-- Name: COLUMN tagged.tag; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.tagged.tag IS 'The tag.';


--
-- Name: COLUMN tagged.origin; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.tagged.origin IS 'The column, table or schema that was tagged by hand.';


--
-- Name: transformations; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.transformations AS
 SELECT source.name AS source,
    target.name AS target,
    way.weight,
    (ARRAY['copy'::text, 'derived'::text, 'aggregate'::text, 'window'::text, 'constant'::text])[(way.kind + 1)] AS kind,
    (ARRAY['value'::text, 'condition'::text, 'window_key'::text])[(way.role + 1)] AS role,
    expression.text AS expression,
    statement.file,
    expression.line,
    source_table.name AS source_table,
    target_table.name AS target_table,
    mapping.statement_id,
    way.via,
    way.read_by
   FROM (((((((lineage_store.transformation way
     LEFT JOIN lineage_store.node source ON ((source.id = way.source_id)))
     JOIN lineage_store.node target ON ((target.id = way.target_id)))
     LEFT JOIN lineage_store.node source_table ON ((source_table.id = source.table_id)))
     LEFT JOIN lineage_store.node target_table ON ((target_table.id = target.table_id)))
     JOIN lineage_store.mapping ON (((mapping.unit_id = way.unit_id) AND (mapping.no = way.mapping_no))))
     LEFT JOIN lineage_store.statement ON ((statement.id = mapping.statement_id)))
     LEFT JOIN lineage_store.expression ON (((expression.unit_id = way.unit_id) AND (expression.no = way.expression_no))));


--
-- Name: VIEW transformations; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.transformations IS 'One row per source of a target column in one mapping. Variables and temporary tables are bypassed.';


--
-- Name: COLUMN transformations.source; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.source IS 'The column or file that is read. NULL for a constant.';


--
-- Name: COLUMN transformations.target; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.target IS 'The column or file that is written.';


--
-- Name: COLUMN transformations.weight; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.weight IS 'Wt, from 0 (a constant) to 1 (a copy).';


--
-- Name: COLUMN transformations.kind; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.kind IS 'copy, derived, aggregate, window or constant.';


--
-- Name: COLUMN transformations.role; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.role IS 'value; condition (of a CASE or FILTER); or window_key (also an aggregate''s ORDER BY).';


--
-- Name: COLUMN transformations.expression; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.expression IS 'The target''s expression. Where that only names a column of a CTE or subquery, that column''s.';


--
-- Name: COLUMN transformations.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.file IS 'The file, relative to its source''s root.';


--
-- Name: COLUMN transformations.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.line IS 'The line of the expression.';


--
-- Name: COLUMN transformations.source_table; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.source_table IS 'The table, view or file of the source.';


--
-- Name: COLUMN transformations.target_table; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.target_table IS 'The table, view or file of the target.';


--
-- Name: COLUMN transformations.statement_id; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.statement_id IS 'The id in lineage.statements.';


--
-- Name: COLUMN transformations.via; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.via IS 'Where the source arrives through a local, the last expression that changed it before.';


--
-- Name: COLUMN transformations.read_by; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.transformations.read_by IS 'Where the source arrives through a local, the id of the statement that read it.';


--
-- Name: uncovered; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.uncovered AS
 SELECT linked_table.name,
    linked_table.kind,
    linked_table.schema_name
   FROM lineage_store.linked_table
  WHERE (NOT linked_table.is_linked);


--
-- Name: VIEW uncovered; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.uncovered IS 'One row per table or view with no edge in or out.';


--
-- Name: COLUMN uncovered.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.uncovered.name IS 'The table or view.';


--
-- Name: COLUMN uncovered.kind; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.uncovered.kind IS 'table or view.';


--
-- Name: COLUMN uncovered.schema_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.uncovered.schema_name IS 'Its schema.';


--
-- Name: reader; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.reader (
    id bigint NOT NULL,
    user_name text NOT NULL,
    application text NOT NULL
);


--
-- Name: heeded_count; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.heeded_count AS
 SELECT counts.shape_id,
    reader.user_name,
    counts.calls,
    counts.last_at
   FROM (lineage_store.shape_count counts
     JOIN lineage_store.reader ON ((reader.id = counts.reader_id)))
  WHERE (NOT (EXISTS ( SELECT
           FROM lineage.ignored_readers ignored
          WHERE ((reader.user_name ~~* ignored.user_name) AND (reader.application ~~* ignored.application)))));


--
-- Name: usage; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.usage AS
 SELECT node.name,
    counts.user_name,
    (sum(counts.calls))::bigint AS reads,
    max(counts.last_at) AS last_read,
    node.kind
   FROM ((lineage_store.node
     JOIN ( SELECT DISTINCT shape_touch.node_id,
            shape_touch.shape_id
           FROM lineage_store.shape_touch
          WHERE (shape_touch.mode = 'read'::text)) touch ON ((touch.node_id = node.id)))
     JOIN lineage_store.heeded_count counts USING (shape_id))
  WHERE (node.kind <> 'file'::text)
  GROUP BY node.name, node.kind, counts.user_name;


--
-- Name: VIEW usage; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.usage IS 'One row per table, view or column and user whose logged queries read it, themselves or through the routines that they call. A read of a view counts for the view.';


--
-- Name: COLUMN usage.name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.usage.name IS 'The table, view or column.';


--
-- Name: COLUMN usage.user_name; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.usage.user_name IS 'The user, as the log names it.';


--
-- Name: COLUMN usage.reads; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.usage.reads IS 'How many queries read it.';


--
-- Name: COLUMN usage.last_read; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.usage.last_read IS 'When the last of them ran.';


--
-- Name: COLUMN usage.kind; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.usage.kind IS 'table, view or column.';


--
-- Name: lost_line; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.lost_line (
    file text NOT NULL,
    line bigint NOT NULL,
    error text NOT NULL
);


--
-- Name: usage_problems; Type: VIEW; Schema: lineage; Owner: -
--

CREATE VIEW lineage.usage_problems AS
 SELECT lost_line.file,
    lost_line.line,
    lost_line.error,
    NULL::text AS sql
   FROM lineage_store.lost_line
UNION ALL
 SELECT shape.file,
    shape.line,
    shape.error,
    shape.text AS sql
   FROM lineage_store.shape
  WHERE ((shape.error IS NOT NULL) AND (shape.id IN ( SELECT shape_count.shape_id
           FROM lineage_store.shape_count)));


--
-- Name: VIEW usage_problems; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON VIEW lineage.usage_problems IS 'One row per line of a log that was lost, and per query shape that was not fully understood. Nothing that such a query names is called unused.';


--
-- Name: COLUMN usage_problems.file; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.usage_problems.file IS 'The log.';


--
-- Name: COLUMN usage_problems.line; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.usage_problems.line IS 'The line; of a shape, the first that has it.';


--
-- Name: COLUMN usage_problems.error; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.usage_problems.error IS 'The cause.';


--
-- Name: COLUMN usage_problems.sql; Type: COMMENT; Schema: lineage; Owner: -
--

COMMENT ON COLUMN lineage.usage_problems.sql IS 'The query, without its literals.';


--
-- Name: alembic_version; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: alerted; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.alerted (
    key text NOT NULL
);


--
-- Name: bulk_index; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.bulk_index AS
 SELECT named.name,
    listed.table_name,
    listed.uniqueness,
    listed.definition,
    built.indisvalid AS is_valid
   FROM ((( VALUES ('statement'::text,'unit'::text,''::text,'(unit_id)'::text), ('statement'::text,'id'::text,'UNIQUE'::text,'(id)'::text), ('statement'::text,'file'::text,''::text,'(file)'::text), ('statement'::text,'routine'::text,''::text,'(routine)'::text), ('statement'::text,'problem'::text,''::text,'(id) WHERE error IS NOT NULL'::text), ('declaration'::text,'unit'::text,''::text,'(unit_id)'::text), ('declaration'::text,'node'::text,''::text,'(node_id)'::text), ('mapping'::text,'target'::text,''::text,'(target_id)'::text), ('mapping'::text,'statement'::text,''::text,'(statement_id)'::text), ('expression'::text,'no'::text,'UNIQUE'::text,'(unit_id, no)'::text), ('flow'::text,'unit'::text,''::text,'(unit_id)'::text), ('flow'::text,'local'::text,''::text,'(source_id) WHERE source_id < 0'::text), ('filter'::text,'unit'::text,''::text,'(unit_id)'::text), ('filter'::text,'local'::text,''::text,'(source_id) WHERE source_id < 0'::text), ('call_link'::text,'unit'::text,''::text,'(unit_id)'::text), ('read'::text,'unit'::text,''::text,'(unit_id)'::text), ('read'::text,'source'::text,''::text,'(source_id)'::text), ('read'::text,'target'::text,''::text,'(target_id)'::text), ('read'::text,'statement'::text,''::text,'(statement_id)'::text), ('call'::text,'unit'::text,''::text,'(unit_id)'::text), ('call'::text,'caller'::text,''::text,'(caller_id)'::text), ('call'::text,'callee'::text,''::text,'(callee_id)'::text), ('access'::text,'unit'::text,''::text,'(unit_id)'::text), ('access'::text,'actor'::text,''::text,'(actor_id)'::text), ('access'::text,'object'::text,''::text,'(object_id)'::text), ('node'::text,'id'::text,'UNIQUE'::text,'(id)'::text), ('node'::text,'name'::text,'UNIQUE'::text,'(name, kind)'::text), ('node'::text,'parent'::text,''::text,'(parent_id)'::text), ('node'::text,'table'::text,''::text,'(table_id)'::text), ('transformation'::text,'mapping'::text,''::text,'(unit_id, mapping_no)'::text), ('transformation'::text,'source'::text,''::text,'(source_id)'::text), ('transformation'::text,'target'::text,''::text,'(target_id)'::text), ('mapping_filter'::text,'mapping'::text,''::text,'(unit_id, mapping_no)'::text), ('mapping_filter'::text,'source'::text,''::text,'(source_id)'::text), ('mapping_filter'::text,'target'::text,''::text,'(target_id)'::text), ('local_feed'::text,'unit'::text,''::text,'(unit_id)'::text), ('local_feed'::text,'local'::text,''::text,'(local_id)'::text), ('local_feed'::text,'target'::text,''::text,'(target_id)'::text), ('column_edge'::text,'source'::text,''::text,'(source_id)'::text), ('column_edge'::text,'target'::text,'UNIQUE'::text,'(target_id, source_id)'::text), ('column_edge'::text,'load'::text,''::text,'(since_load)'::text), ('table_edge'::text,'source'::text,''::text,'(source_id)'::text), ('table_edge'::text,'target'::text,'UNIQUE'::text,'(target_id, source_id, kind)'::text), ('closure_node'::text,'node'::text,'UNIQUE'::text,'(node_id, graph_id)'::text), ('closure_node'::text,'dep'::text,''::text,'(dep_id)'::text), ('closure_node'::text,'depc'::text,''::text,'(depc_id)'::text), ('closure_dep'::text,'dep'::text,''::text,'(dep_id)'::text), ('closure_dep'::text,'node'::text,''::text,'(node_id, dep_id)'::text), ('closure_depc'::text,'dep'::text,''::text,'USING gin (dep_ids) WITH (gin_pending_list_limit = 262144)'::text)) listed(table_name, purpose, uniqueness, definition)
     CROSS JOIN LATERAL ( SELECT ((listed.table_name || '_by_'::text) || listed.purpose) AS "?column?") named(name))
     LEFT JOIN pg_index built ON ((built.indexrelid = (to_regclass(('lineage_store.'::text || named.name)))::oid)));


--
-- Name: call_link; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.call_link (
    unit_id integer NOT NULL,
    call_no integer NOT NULL,
    routine_id bigint NOT NULL,
    outer_id bigint NOT NULL,
    inner_id bigint NOT NULL,
    inward boolean NOT NULL
);


--
-- Name: column_signature; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.column_signature (
    column_name text NOT NULL COLLATE pg_catalog."C",
    period text,
    grain smallint,
    members bigint NOT NULL,
    hashes bigint[] NOT NULL
);


--
-- Name: counted; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.counted (
    hour bigint NOT NULL,
    marks bigint[] NOT NULL,
    calls bigint[] NOT NULL
);
ALTER TABLE ONLY lineage_store.counted ALTER COLUMN marks SET STORAGE EXTERNAL;


--
-- Name: counter; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.counter (
    server text NOT NULL,
    key text NOT NULL,
    calls bigint NOT NULL
);


--
-- Name: declaration; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.declaration (
    unit_id integer NOT NULL,
    node_id bigint NOT NULL,
    parent_id bigint,
    precedence smallint NOT NULL,
    deduced boolean NOT NULL,
    line integer,
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    data_type text,
    file text
);


--
-- Name: defined_node; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.defined_node AS
 SELECT DISTINCT declaration.node_id
   FROM lineage_store.declaration
  WHERE ((declaration.precedence >= 2) AND (declaration.kind <> ALL (ARRAY['schema'::text, 'database'::text, 'script'::text, 'job'::text, 'query'::text])));


--
-- Name: dropped; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.dropped (
    unit_id integer NOT NULL,
    node_id bigint NOT NULL,
    file text NOT NULL
);


--
-- Name: dropped_node; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.dropped_node AS
 SELECT DISTINCT dropped.node_id
   FROM lineage_store.dropped
  WHERE (NOT (EXISTS ( SELECT
           FROM lineage_store.declaration
          WHERE ((declaration.node_id = dropped.node_id) AND (declaration.precedence >= 2) AND (declaration.file > (dropped.file COLLATE "C"))))));


--
-- Name: filter; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.filter (
    unit_id integer NOT NULL,
    mapping_no integer NOT NULL,
    source_id bigint NOT NULL,
    columns integer NOT NULL,
    constants integer NOT NULL,
    predicates integer NOT NULL,
    functions text[] NOT NULL
);


--
-- Name: graph; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.graph (
    id smallint NOT NULL,
    name text NOT NULL,
    pointers bigint DEFAULT 0 NOT NULL,
    exceeded_budget bigint,
    exceeding_edges bigint,
    is_closed boolean GENERATED ALWAYS AS ((exceeded_budget IS NULL)) STORED NOT NULL
);


--
-- Name: graph_edge; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.graph_edge AS
 SELECT 1 AS graph_id,
    column_edge.source_id,
    column_edge.target_id
   FROM lineage_store.column_edge
UNION ALL
 SELECT 2 AS graph_id,
    table_edge.source_id,
    table_edge.target_id
   FROM lineage_store.table_edge
  WHERE (table_edge.kind = 'data'::text)
UNION ALL
 SELECT 3 AS graph_id,
    table_edge.source_id,
    table_edge.target_id
   FROM lineage_store.table_edge
UNION ALL
 SELECT 4 AS graph_id,
    schema_edge.source_id,
    schema_edge.target_id
   FROM lineage_store.schema_edge
  WHERE (schema_edge.kind = 'data'::text)
UNION ALL
 SELECT 5 AS graph_id,
    schema_edge.source_id,
    schema_edge.target_id
   FROM lineage_store.schema_edge;


--
-- Name: shape_use; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.shape_use (
    shape_id bigint NOT NULL,
    node_id bigint NOT NULL,
    mode text NOT NULL,
    feeds_id bigint,
    CONSTRAINT shape_use_mode_check CHECK ((mode = ANY (ARRAY['read'::text, 'write'::text, 'delete'::text, 'call'::text])))
);


--
-- Name: last_use; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.last_use AS
 WITH ran AS (
         SELECT heeded_count.shape_id,
            max(heeded_count.last_at) AS last_at
           FROM lineage_store.heeded_count
          GROUP BY heeded_count.shape_id
        ), word AS (
         SELECT DISTINCT shape.id AS shape_id,
            word.text,
            ran.last_at
           FROM ((lineage_store.shape
             JOIN ran ON ((ran.shape_id = shape.id)))
             CROSS JOIN LATERAL ( SELECT regexp_split_to_table(lower(shape.text), '[^\w$#]+'::text) AS regexp_split_to_table
                UNION ALL
                 SELECT (regexp_matches(lower(shape.text), '["`[]([^]"`]+)'::text, 'g'::text))[1] AS regexp_matches) word(text))
          WHERE (shape.error IS NOT NULL)
        )
 SELECT used.node_id,
    max(used.last_at) AS used_at
   FROM ( SELECT touch.node_id,
            ran.last_at
           FROM (lineage_store.shape_touch touch
             JOIN ran USING (shape_id))
          WHERE ((touch.mode = 'read'::text) AND (touch.feeds_id IS NULL))
        UNION ALL
         SELECT node.id,
            word.last_at
           FROM (word
             JOIN lineage_store.node ON ((lower(btrim(split_part(node.name, '.'::text, '-1'::integer), '"'::text)) = word.text)))
          WHERE ((node.table_id IS NOT NULL) AND (NOT (EXISTS ( SELECT
                   FROM lineage_store.shape_use use
                  WHERE ((use.shape_id = word.shape_id) AND (use.node_id = node.table_id))))))) used
  GROUP BY used.node_id;


--
-- Name: level; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.level (
    name text NOT NULL,
    id integer NOT NULL,
    dimension text NOT NULL,
    place integer NOT NULL,
    member_column text,
    members text[],
    parents jsonb NOT NULL,
    CONSTRAINT level_check CHECK ((num_nonnulls(member_column, members) = 1))
);


--
-- Name: level_hash; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.level_hash (
    level_id integer NOT NULL,
    hash bigint NOT NULL
);


--
-- Name: level_signature; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.level_signature (
    level text NOT NULL,
    period text,
    grain smallint,
    members bigint NOT NULL
);


--
-- Name: load_id_seq; Type: SEQUENCE; Schema: lineage_store; Owner: -
--

ALTER TABLE lineage_store.load ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME lineage_store.load_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: logged_table; Type: VIEW; Schema: lineage_store; Owner: -
--

CREATE VIEW lineage_store.logged_table AS
 WITH placed AS (
         SELECT node.id,
            COALESCE(holder.parent_id, (0)::bigint) AS database_id
           FROM (lineage_store.node
             JOIN lineage_store.node holder ON ((holder.id = node.parent_id)))
          WHERE (node.kind = ANY (ARRAY['table'::text, 'view'::text]))
        )
 SELECT placed.id
   FROM placed
  WHERE (placed.database_id IN ( SELECT placed_1.database_id
           FROM (placed placed_1
             JOIN lineage_store.shape_touch touch ON ((touch.node_id = placed_1.id)))
          WHERE (touch.shape_id IN ( SELECT shape_count.shape_id
                   FROM lineage_store.shape_count))));


--
-- Name: pooled_sample; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.pooled_sample (
    signature_id integer NOT NULL,
    levels text[] NOT NULL,
    places integer[] NOT NULL
);


--
-- Name: profiled_table; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.profiled_table (
    name text NOT NULL COLLATE pg_catalog."C",
    sql_name text NOT NULL
);


--
-- Name: routine_result; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.routine_result (
    unit_id integer NOT NULL,
    routine_id bigint NOT NULL,
    local_id bigint NOT NULL
);


--
-- Name: signature; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.signature (
    id integer NOT NULL,
    table_name text NOT NULL COLLATE pg_catalog."C",
    levels text[] NOT NULL,
    keys bigint NOT NULL,
    is_unique boolean NOT NULL,
    loses_rows boolean NOT NULL,
    held bytea DEFAULT '\x'::bytea NOT NULL,
    CONSTRAINT signature_keys_check CHECK ((keys > 0))
);


--
-- Name: signature_id_seq; Type: SEQUENCE; Schema: lineage_store; Owner: -
--

ALTER TABLE lineage_store.signature ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME lineage_store.signature_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: signature_sample; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.signature_sample (
    signature_id integer NOT NULL,
    level text NOT NULL,
    hashes bigint[] NOT NULL
);


--
-- Name: source_id_seq; Type: SEQUENCE; Schema: lineage_store; Owner: -
--

ALTER TABLE lineage_store.source ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME lineage_store.source_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: unit_id_seq; Type: SEQUENCE; Schema: lineage_store; Owner: -
--

ALTER TABLE lineage_store.unit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME lineage_store.unit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: usage_period; Type: TABLE; Schema: lineage_store; Owner: -
--

CREATE TABLE lineage_store.usage_period (
    first_at timestamp with time zone NOT NULL,
    last_at timestamp with time zone NOT NULL
);


--
-- Name: heavy; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.heavy AS
 SELECT column_edges.source,
    column_edges.target
   FROM lineage.column_edges
  WHERE (column_edges.weight > (0.6)::double precision);


--
-- Name: reach; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.reach AS
 SELECT successors.name
   FROM lineage.successors('src.orders.net'::text) successors(name, kind);


--
-- Data for Name: ignored_readers; Type: TABLE DATA; Schema: lineage; Owner: -
--

INSERT INTO lineage.ignored_readers VALUES ('%', 'pg_dump');
INSERT INTO lineage.ignored_readers VALUES ('%', 'dwlineage');


--
-- Data for Name: layer_rules; Type: TABLE DATA; Schema: lineage; Owner: -
--

INSERT INTO lineage.layer_rules VALUES ('rpt', 'mart');


--
-- Data for Name: naming_rules; Type: TABLE DATA; Schema: lineage; Owner: -
--

INSERT INTO lineage.naming_rules VALUES ('dw', 'table', '^fact_');


--
-- Data for Name: neutral_functions; Type: TABLE DATA; Schema: lineage; Owner: -
--

INSERT INTO lineage.neutral_functions VALUES ('cast');
INSERT INTO lineage.neutral_functions VALUES ('convert');
INSERT INTO lineage.neutral_functions VALUES ('round');
INSERT INTO lineage.neutral_functions VALUES ('coalesce');
INSERT INTO lineage.neutral_functions VALUES ('nvl');
INSERT INTO lineage.neutral_functions VALUES ('ifnull');
INSERT INTO lineage.neutral_functions VALUES ('isnull');
INSERT INTO lineage.neutral_functions VALUES ('trim');
INSERT INTO lineage.neutral_functions VALUES ('ltrim');
INSERT INTO lineage.neutral_functions VALUES ('rtrim');
INSERT INTO lineage.neutral_functions VALUES ('btrim');
INSERT INTO lineage.neutral_functions VALUES ('lower');


--
-- Data for Name: settings; Type: TABLE DATA; Schema: lineage; Owner: -
--

INSERT INTO lineage.settings VALUES (50000000);


--
-- Data for Name: tag_stopping_functions; Type: TABLE DATA; Schema: lineage; Owner: -
--

INSERT INTO lineage.tag_stopping_functions VALUES ('count');
INSERT INTO lineage.tag_stopping_functions VALUES ('count_big');


--
-- Data for Name: tags; Type: TABLE DATA; Schema: lineage; Owner: -
--

INSERT INTO lineage.tags VALUES ('src.orders.email', 'pii', false);


--
-- Data for Name: access; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.access VALUES (1, 7131371101917085153, 1292740258723275304, 'read', 4227918148647825819);
INSERT INTO lineage_store.access VALUES (1, 7131371101917085153, 15792135069292330, 'write', 5424217612013363429);


--
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.alembic_version VALUES ('0006');


--
-- Data for Name: alerted; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: call; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: call_link; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: closure_dep; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.closure_dep VALUES (-7766446425487990525, 3049590583697720996, 1);
INSERT INTO lineage_store.closure_dep VALUES (-2925621058764551285, 1467869753671896533, 1);
INSERT INTO lineage_store.closure_dep VALUES (-5057972106808673439, 8222135526565467769, 1);
INSERT INTO lineage_store.closure_dep VALUES (-2575298868540959563, 4192446195859778578, 1);
INSERT INTO lineage_store.closure_dep VALUES (8045366752466364291, 7382527689739703584, 1);
INSERT INTO lineage_store.closure_dep VALUES (8045366752466364291, 8733157171610320115, 1);
INSERT INTO lineage_store.closure_dep VALUES (-8562446038297327663, 7390955902458082270, 1);
INSERT INTO lineage_store.closure_dep VALUES (-3961384609795967106, 15792135069292330, 2);
INSERT INTO lineage_store.closure_dep VALUES (-7088921067286289285, 1292740258723275304, 2);
INSERT INTO lineage_store.closure_dep VALUES (-5699493647587695504, 15792135069292330, 3);
INSERT INTO lineage_store.closure_dep VALUES (3462817476900569144, 1292740258723275304, 3);


--
-- Data for Name: closure_depc; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.closure_depc VALUES (-7766446425487990525, 1, 1, '{-7766446425487990525}');
INSERT INTO lineage_store.closure_depc VALUES (8045366752466364291, 1, 1, '{8045366752466364291}');
INSERT INTO lineage_store.closure_depc VALUES (-2575298868540959563, 1, 1, '{-2575298868540959563}');
INSERT INTO lineage_store.closure_depc VALUES (-2925621058764551285, 1, 2, '{-2925621058764551285,-7766446425487990525}');
INSERT INTO lineage_store.closure_depc VALUES (-8562446038297327663, 1, 2, '{-8562446038297327663,8045366752466364291}');
INSERT INTO lineage_store.closure_depc VALUES (-5057972106808673439, 1, 2, '{-5057972106808673439,-2575298868540959563}');
INSERT INTO lineage_store.closure_depc VALUES (-7088921067286289285, 2, 1, '{-7088921067286289285}');
INSERT INTO lineage_store.closure_depc VALUES (-3961384609795967106, 2, 2, '{-3961384609795967106,-7088921067286289285}');
INSERT INTO lineage_store.closure_depc VALUES (3462817476900569144, 3, 1, '{3462817476900569144}');
INSERT INTO lineage_store.closure_depc VALUES (-5699493647587695504, 3, 2, '{-5699493647587695504,3462817476900569144}');


--
-- Data for Name: closure_node; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.closure_node VALUES (1467869753671896533, -7766446425487990525, -7766446425487990525, 1);
INSERT INTO lineage_store.closure_node VALUES (1215826595851445172, -2925621058764551285, -2925621058764551285, 1);
INSERT INTO lineage_store.closure_node VALUES (266534157334429071, -5057972106808673439, -5057972106808673439, 1);
INSERT INTO lineage_store.closure_node VALUES (8222135526565467769, -2575298868540959563, -2575298868540959563, 1);
INSERT INTO lineage_store.closure_node VALUES (7390955902458082270, 8045366752466364291, 8045366752466364291, 1);
INSERT INTO lineage_store.closure_node VALUES (8598364963148001739, -8562446038297327663, -8562446038297327663, 1);
INSERT INTO lineage_store.closure_node VALUES (6007964121317756354, -3961384609795967106, -3961384609795967106, 2);
INSERT INTO lineage_store.closure_node VALUES (15792135069292330, -7088921067286289285, -7088921067286289285, 2);
INSERT INTO lineage_store.closure_node VALUES (6007964121317756354, -5699493647587695504, -5699493647587695504, 3);
INSERT INTO lineage_store.closure_node VALUES (15792135069292330, 3462817476900569144, 3462817476900569144, 3);


--
-- Data for Name: column_edge; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.column_edge VALUES (4192446195859778578, 8222135526565467769, 1, NULL, 1, 1);
INSERT INTO lineage_store.column_edge VALUES (1467869753671896533, 1215826595851445172, 1, NULL, 1, 2);
INSERT INTO lineage_store.column_edge VALUES (8222135526565467769, 266534157334429071, 1, NULL, 1, 2);
INSERT INTO lineage_store.column_edge VALUES (7390955902458082270, 8598364963148001739, 1, NULL, 1, 2);
INSERT INTO lineage_store.column_edge VALUES (8733157171610320115, 7390955902458082270, 0.6666666666666666, 1, 1, 3);
INSERT INTO lineage_store.column_edge VALUES (7382527689739703584, 7390955902458082270, 0.6666666666666666, NULL, 1, 3);
INSERT INTO lineage_store.column_edge VALUES (3049590583697720996, 1467869753671896533, 1, 0.5, 1, 4);


--
-- Data for Name: column_signature; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: condition; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: connection; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: counted; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.counted VALUES (473352, '{-3488819027684230699}', '{1}');
INSERT INTO lineage_store.counted VALUES (474792, '{-4549383457787543833}', '{1}');


--
-- Data for Name: counter; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: declaration; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.declaration VALUES (2, 6007964121317756354, 2174517564805082455, 3, false, 1, 'rpt.sales', 'view', NULL, 'code.sql');
INSERT INTO lineage_store.declaration VALUES (2, 266534157334429071, 6007964121317756354, 3, false, 1, 'rpt.sales.id', 'column', NULL, 'code.sql');
INSERT INTO lineage_store.declaration VALUES (2, 1215826595851445172, 6007964121317756354, 3, false, 1, 'rpt.sales.email', 'column', NULL, 'code.sql');
INSERT INTO lineage_store.declaration VALUES (2, 8598364963148001739, 6007964121317756354, 3, false, 1, 'rpt.sales.gross', 'column', NULL, 'code.sql');
INSERT INTO lineage_store.declaration VALUES (2, 2174517564805082455, NULL, 1, false, NULL, 'rpt', 'schema', NULL, NULL);
INSERT INTO lineage_store.declaration VALUES (1, 1292740258723275304, 4449921658560945852, 3, false, 2, 'src.orders', 'table', NULL, 'code.sql');
INSERT INTO lineage_store.declaration VALUES (1, 4192446195859778578, 1292740258723275304, 3, false, 2, 'src.orders.id', 'column', 'int', 'code.sql');
INSERT INTO lineage_store.declaration VALUES (1, 3049590583697720996, 1292740258723275304, 3, false, 2, 'src.orders.email', 'column', 'text', 'code.sql');
INSERT INTO lineage_store.declaration VALUES (1, 8733157171610320115, 1292740258723275304, 3, false, 2, 'src.orders.net', 'column', 'numeric', 'code.sql');
INSERT INTO lineage_store.declaration VALUES (1, 7382527689739703584, 1292740258723275304, 3, false, 2, 'src.orders.tax', 'column', 'numeric', 'code.sql');
INSERT INTO lineage_store.declaration VALUES (1, 8703932564239669666, 1292740258723275304, 3, false, 2, 'src.orders.state', 'column', 'text', 'code.sql');
INSERT INTO lineage_store.declaration VALUES (1, 15792135069292330, 8457791860326990869, 3, false, 3, 'dw.sales', 'table', NULL, 'code.sql');
INSERT INTO lineage_store.declaration VALUES (1, 8222135526565467769, 15792135069292330, 3, false, 3, 'dw.sales.id', 'column', 'int', 'code.sql');
INSERT INTO lineage_store.declaration VALUES (1, 1467869753671896533, 15792135069292330, 3, false, 3, 'dw.sales.email', 'column', 'text', 'code.sql');
INSERT INTO lineage_store.declaration VALUES (1, 7390955902458082270, 15792135069292330, 3, false, 3, 'dw.sales.gross', 'column', 'numeric', 'code.sql');
INSERT INTO lineage_store.declaration VALUES (1, 8457791860326990869, NULL, 1, false, NULL, 'dw', 'schema', NULL, NULL);
INSERT INTO lineage_store.declaration VALUES (1, 7131371101917085153, 8457791860326990869, 3, false, 4, 'dw.load', 'routine', NULL, 'code.sql');
INSERT INTO lineage_store.declaration VALUES (1, 4449921658560945852, NULL, 1, false, NULL, 'src', 'schema', NULL, NULL);


--
-- Data for Name: dropped; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: expression; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.expression VALUES (2, 0, 1, '*');
INSERT INTO lineage_store.expression VALUES (1, 0, 6, '*');
INSERT INTO lineage_store.expression VALUES (1, 1, 7, 'id');
INSERT INTO lineage_store.expression VALUES (1, 2, 7, 'lower(email)');
INSERT INTO lineage_store.expression VALUES (1, 3, 7, 'net + tax');


--
-- Data for Name: filter; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.filter VALUES (1, 0, 8703932564239669666, 1, 0, 0, '{}');
INSERT INTO lineage_store.filter VALUES (1, 1, -7434495384271720738, 1, 0, 0, '{}');


--
-- Data for Name: flow; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.flow VALUES (2, 0, 8222135526565467769, 266534157334429071, 0, 0, 0, 1, 0, 0, '{}', '{}');
INSERT INTO lineage_store.flow VALUES (2, 0, 1467869753671896533, 1215826595851445172, 0, 0, 0, 1, 0, 0, '{}', '{}');
INSERT INTO lineage_store.flow VALUES (2, 0, 7390955902458082270, 8598364963148001739, 0, 0, 0, 1, 0, 0, '{}', '{}');
INSERT INTO lineage_store.flow VALUES (1, 0, 4192446195859778578, -7271239558718680336, 0, 0, 0, 1, 0, 0, '{}', '{}');
INSERT INTO lineage_store.flow VALUES (1, 0, 3049590583697720996, -7337306838259588576, 0, 0, 0, 1, 0, 0, '{}', '{}');
INSERT INTO lineage_store.flow VALUES (1, 0, 8733157171610320115, -7766996474393947171, 0, 0, 0, 1, 0, 0, '{}', '{}');
INSERT INTO lineage_store.flow VALUES (1, 0, 7382527689739703584, -6393630392437475414, 0, 0, 0, 1, 0, 0, '{}', '{}');
INSERT INTO lineage_store.flow VALUES (1, 0, 8703932564239669666, -6218159765900816828, 0, 0, 0, 1, 0, 0, '{}', '{}');
INSERT INTO lineage_store.flow VALUES (1, 1, -7271239558718680336, 8222135526565467769, 1, 0, 0, 1, 0, 0, '{}', '{}');
INSERT INTO lineage_store.flow VALUES (1, 1, -7337306838259588576, 1467869753671896533, 2, 1, 0, 1, 0, 0, '{lower}', '{lower}');
INSERT INTO lineage_store.flow VALUES (1, 1, -7766996474393947171, 7390955902458082270, 3, 1, 0, 2, 0, 0, '{+}', '{}');
INSERT INTO lineage_store.flow VALUES (1, 1, -6393630392437475414, 7390955902458082270, 3, 1, 0, 2, 0, 0, '{+}', '{}');


--
-- Data for Name: formula; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.formula VALUES ('gross', 0, 'gross', '%1$s', '{gross}');


--
-- Data for Name: graph; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.graph VALUES (1, 'lineage between columns', 9, NULL, NULL, DEFAULT);
INSERT INTO lineage_store.graph VALUES (2, 'lineage between tables', 3, NULL, NULL, DEFAULT);
INSERT INTO lineage_store.graph VALUES (3, 'impact between tables', 3, NULL, NULL, DEFAULT);


--
-- Data for Name: indicator; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.indicator VALUES ('gross', NULL, NULL, 'sum', '{dw.sales.gross}');


--
-- Data for Name: job; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.job VALUES ('load', '/srv/warehouse/facts/schedule.csv', 2, NULL);
INSERT INTO lineage_store.job VALUES ('read', '/srv/warehouse/facts/schedule.csv', 3, NULL);


--
-- Data for Name: job_run; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.job_run VALUES ('read', NULL, 8591590185383687974, '{}');
INSERT INTO lineage_store.job_run VALUES ('load', 'dw.load', NULL, '{7131371101917085153}');


--
-- Data for Name: job_touch; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.job_touch VALUES ('load', 1292740258723275304, false);
INSERT INTO lineage_store.job_touch VALUES ('read', 6007964121317756354, false);
INSERT INTO lineage_store.job_touch VALUES ('load', 15792135069292330, true);
INSERT INTO lineage_store.job_touch VALUES ('read', 15792135069292330, false);


--
-- Data for Name: job_wait; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: known_problem; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.known_problem VALUES ('347be637f856d2f17666163a6ae25a3311e0232cb94c70a3bbfd2238d063678c', 2);


--
-- Data for Name: level; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.level VALUES ('customer.email', 1, 'customer', 0, NULL, '{a@example.com}', '{}');


--
-- Data for Name: level_hash; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: level_signature; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: load; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.load OVERRIDING SYSTEM VALUE VALUES (1, 'main', '2026-12-25 10:29:02.724352+00', '2026-12-25 10:29:03.455988+00', 'succeeded', 'load', NULL);
INSERT INTO lineage_store.load OVERRIDING SYSTEM VALUE VALUES (2, 'reports', '2026-12-25 10:29:03.468318+00', '2026-12-25 10:29:03.630603+00', 'succeeded', 'load', NULL);
INSERT INTO lineage_store.load OVERRIDING SYSTEM VALUE VALUES (3, 'main', '2026-12-25 10:29:03.638483+00', '2026-12-25 10:29:03.818667+00', 'succeeded', 'load', NULL);
INSERT INTO lineage_store.load OVERRIDING SYSTEM VALUE VALUES (4, NULL, '2026-12-25 10:29:07.837525+00', '2026-12-25 10:29:07.915323+00', 'succeeded', 'rebuild', NULL);


--
-- Data for Name: local_feed; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.local_feed VALUES (1, -7434495384271720738, 15792135069292330);


--
-- Data for Name: local_step; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.local_step VALUES (1, NULL, NULL, 4192446195859778578, -7271239558718680336, 1, 0, 0, NULL, NULL, 4227918148647825819);
INSERT INTO lineage_store.local_step VALUES (1, NULL, NULL, 3049590583697720996, -7337306838259588576, 1, 0, 0, NULL, NULL, 4227918148647825819);
INSERT INTO lineage_store.local_step VALUES (1, NULL, NULL, 8733157171610320115, -7766996474393947171, 1, 0, 0, NULL, NULL, 4227918148647825819);
INSERT INTO lineage_store.local_step VALUES (1, NULL, NULL, 7382527689739703584, -6393630392437475414, 1, 0, 0, NULL, NULL, 4227918148647825819);
INSERT INTO lineage_store.local_step VALUES (1, NULL, NULL, 8703932564239669666, -6218159765900816828, 1, 0, 0, NULL, NULL, 4227918148647825819);
INSERT INTO lineage_store.local_step VALUES (1, NULL, NULL, 8703932564239669666, -7434495384271720738, 1, 0, 0, NULL, NULL, NULL);


--
-- Data for Name: lost_line; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: mapping; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.mapping VALUES (2, 0, 1089149905673253717, 6007964121317756354, false, false, true, true, 0);
INSERT INTO lineage_store.mapping VALUES (1, 0, 4227918148647825819, -7434495384271720738, false, false, true, true, 0);
INSERT INTO lineage_store.mapping VALUES (1, 1, 5424217612013363429, 15792135069292330, false, true, false, false, 0);


--
-- Data for Name: mapping_filter; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.mapping_filter VALUES (1, 1, 8703932564239669666, 15792135069292330, 1);


--
-- Data for Name: node; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.node VALUES (7382527689739703584, 1292740258723275304, 1292740258723275304, 2, false, 'src.orders.tax', 'column', 'numeric', 'code.sql');
INSERT INTO lineage_store.node VALUES (8733157171610320115, 1292740258723275304, 1292740258723275304, 2, false, 'src.orders.net', 'column', 'numeric', 'code.sql');
INSERT INTO lineage_store.node VALUES (8222135526565467769, 15792135069292330, 15792135069292330, 3, false, 'dw.sales.id', 'column', 'int', 'code.sql');
INSERT INTO lineage_store.node VALUES (1467869753671896533, 15792135069292330, 15792135069292330, 3, false, 'dw.sales.email', 'column', 'text', 'code.sql');
INSERT INTO lineage_store.node VALUES (4192446195859778578, 1292740258723275304, 1292740258723275304, 2, false, 'src.orders.id', 'column', 'int', 'code.sql');
INSERT INTO lineage_store.node VALUES (4449921658560945852, NULL, NULL, NULL, false, 'src', 'schema', NULL, NULL);
INSERT INTO lineage_store.node VALUES (8457791860326990869, NULL, NULL, NULL, false, 'dw', 'schema', NULL, NULL);
INSERT INTO lineage_store.node VALUES (3049590583697720996, 1292740258723275304, 1292740258723275304, 2, false, 'src.orders.email', 'column', 'text', 'code.sql');
INSERT INTO lineage_store.node VALUES (8703932564239669666, 1292740258723275304, 1292740258723275304, 2, false, 'src.orders.state', 'column', 'text', 'code.sql');
INSERT INTO lineage_store.node VALUES (7390955902458082270, 15792135069292330, 15792135069292330, 3, false, 'dw.sales.gross', 'column', 'numeric', 'code.sql');
INSERT INTO lineage_store.node VALUES (7131371101917085153, 8457791860326990869, NULL, 4, false, 'dw.load', 'routine', NULL, 'code.sql');
INSERT INTO lineage_store.node VALUES (15792135069292330, 8457791860326990869, 15792135069292330, 3, false, 'dw.sales', 'table', NULL, 'code.sql');
INSERT INTO lineage_store.node VALUES (1292740258723275304, 4449921658560945852, 1292740258723275304, 2, false, 'src.orders', 'table', NULL, 'code.sql');
INSERT INTO lineage_store.node VALUES (266534157334429071, 6007964121317756354, 6007964121317756354, 1, false, 'rpt.sales.id', 'column', NULL, 'code.sql');
INSERT INTO lineage_store.node VALUES (8598364963148001739, 6007964121317756354, 6007964121317756354, 1, false, 'rpt.sales.gross', 'column', NULL, 'code.sql');
INSERT INTO lineage_store.node VALUES (2174517564805082455, NULL, NULL, NULL, false, 'rpt', 'schema', NULL, NULL);
INSERT INTO lineage_store.node VALUES (1215826595851445172, 6007964121317756354, 6007964121317756354, 1, false, 'rpt.sales.email', 'column', NULL, 'code.sql');
INSERT INTO lineage_store.node VALUES (6007964121317756354, 2174517564805082455, 6007964121317756354, 1, false, 'rpt.sales', 'view', NULL, 'code.sql');


--
-- Data for Name: past_edge; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.past_edge VALUES ('src.orders.net', 'dw.sales.gross', 1, NULL, 1, 3, false);
INSERT INTO lineage_store.past_edge VALUES ('src.orders.email', 'dw.sales.email', 0.5, NULL, 1, 4, false);


--
-- Data for Name: pooled_sample; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: profiled_column; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: profiled_table; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: read; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.read VALUES (1089149905673253717, 8222135526565467769, 6007964121317756354, 2);
INSERT INTO lineage_store.read VALUES (1089149905673253717, 1467869753671896533, 6007964121317756354, 2);
INSERT INTO lineage_store.read VALUES (1089149905673253717, 7390955902458082270, 6007964121317756354, 2);
INSERT INTO lineage_store.read VALUES (4227918148647825819, 8703932564239669666, -7434495384271720738, 1);
INSERT INTO lineage_store.read VALUES (4227918148647825819, 4192446195859778578, -7434495384271720738, 1);
INSERT INTO lineage_store.read VALUES (4227918148647825819, 3049590583697720996, -7434495384271720738, 1);
INSERT INTO lineage_store.read VALUES (4227918148647825819, 8733157171610320115, -7434495384271720738, 1);
INSERT INTO lineage_store.read VALUES (4227918148647825819, 7382527689739703584, -7434495384271720738, 1);


--
-- Data for Name: reader; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.reader VALUES (7188822004355464889, 'ann', '');
INSERT INTO lineage_store.reader VALUES (7902877562399891974, 'etl', '');


--
-- Data for Name: routine_result; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: schema_edge; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.schema_edge VALUES (4449921658560945852, 8457791860326990869, 1, 'filter');
INSERT INTO lineage_store.schema_edge VALUES (8457791860326990869, 2174517564805082455, 1, 'data');
INSERT INTO lineage_store.schema_edge VALUES (4449921658560945852, 8457791860326990869, 0.833333333334, 'data');


--
-- Data for Name: shape; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.shape VALUES (7021142302044813075, 'CALL dw.load()', 'postgres', NULL, NULL, '/srv/warehouse/facts/log.csv', 2, NULL, '60a039a3279f062057f33092c423db35c679e2e3', '[["routines",[["dw","load"],"",["public"]],[]]]', '9d85cf64b39253d951a59319');
INSERT INTO lineage_store.shape VALUES (6144483186716994924, 'TABLE rpt.sales', 'postgres', NULL, NULL, '/srv/warehouse/facts/log.csv', 3, NULL, '60a039a3279f062057f33092c423db35c679e2e3', '[["table",[["rpt","sales"],"",["public"]],["","query"]],["label",["","rpt","sales"]]]', 'd0dcc649cff6cb449c27c4b2');
INSERT INTO lineage_store.shape VALUES (8591590185383687974, 'SELECT id FROM rpt.sales', 'postgres', NULL, NULL, '/srv/warehouse/facts/schedule.csv', 3, NULL, '60a039a3279f062057f33092c423db35c679e2e3', '[["table",[["rpt","sales"],"",["public"]],["","query"]],["label",["","rpt","sales"]]]', 'd0dcc649cff6cb449c27c4b2');


--
-- Data for Name: shape_count; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.shape_count VALUES (6144483186716994924, 7188822004355464889, 1, '2024-03-01 00:00:00+00', '2024-03-01 00:00:00+00');
INSERT INTO lineage_store.shape_count VALUES (7021142302044813075, 7902877562399891974, 1, '2024-01-01 00:00:00+00', '2024-01-01 00:00:00+00');


--
-- Data for Name: shape_touch; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.shape_touch VALUES (7021142302044813075, 4192446195859778578, 'read', 0);
INSERT INTO lineage_store.shape_touch VALUES (7021142302044813075, 8703932564239669666, 'read', 0);
INSERT INTO lineage_store.shape_touch VALUES (8591590185383687974, 266534157334429071, 'read', NULL);
INSERT INTO lineage_store.shape_touch VALUES (6144483186716994924, 1215826595851445172, 'read', NULL);
INSERT INTO lineage_store.shape_touch VALUES (6144483186716994924, 266534157334429071, 'read', NULL);
INSERT INTO lineage_store.shape_touch VALUES (7021142302044813075, 15792135069292330, 'write', 0);
INSERT INTO lineage_store.shape_touch VALUES (8591590185383687974, 6007964121317756354, 'read', NULL);
INSERT INTO lineage_store.shape_touch VALUES (7021142302044813075, 7382527689739703584, 'read', 0);
INSERT INTO lineage_store.shape_touch VALUES (6144483186716994924, 8598364963148001739, 'read', NULL);
INSERT INTO lineage_store.shape_touch VALUES (7021142302044813075, 3049590583697720996, 'read', 0);
INSERT INTO lineage_store.shape_touch VALUES (6144483186716994924, 6007964121317756354, 'read', NULL);
INSERT INTO lineage_store.shape_touch VALUES (7021142302044813075, 1292740258723275304, 'read', 0);
INSERT INTO lineage_store.shape_touch VALUES (7021142302044813075, 8733157171610320115, 'read', 0);


--
-- Data for Name: shape_use; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.shape_use VALUES (7021142302044813075, 7131371101917085153, 'call', NULL);
INSERT INTO lineage_store.shape_use VALUES (6144483186716994924, 6007964121317756354, 'read', NULL);
INSERT INTO lineage_store.shape_use VALUES (6144483186716994924, 266534157334429071, 'read', NULL);
INSERT INTO lineage_store.shape_use VALUES (6144483186716994924, 8598364963148001739, 'read', NULL);
INSERT INTO lineage_store.shape_use VALUES (6144483186716994924, 1215826595851445172, 'read', NULL);
INSERT INTO lineage_store.shape_use VALUES (8591590185383687974, 266534157334429071, 'read', NULL);
INSERT INTO lineage_store.shape_use VALUES (8591590185383687974, 6007964121317756354, 'read', NULL);


--
-- Data for Name: signature; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: signature_sample; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: source; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.source OVERRIDING SYSTEM VALUE VALUES (2, 'reports', '{"connections": {}, "database": null, "dialect": null, "paths": ["/srv/warehouse/reports"], "schema": null, "variables": {}}', '{"code.sql": ["034871a7c14e6cffe57a536965df27f545d81883", "sql", null, false, "postgres"]}', '["60a039a3279f062057f33092c423db35c679e2e3", null]');
INSERT INTO lineage_store.source OVERRIDING SYSTEM VALUE VALUES (1, 'main', '{"connections": {}, "database": null, "dialect": null, "paths": ["/srv/warehouse/main"], "schema": null, "variables": {}}', '{"code.sql": ["cef75d06897d8f34d1ba187e35e7f99c94c21c57", "sql", "postgres", true, "postgres"]}', '["60a039a3279f062057f33092c423db35c679e2e3", null]');


--
-- Data for Name: statement; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.statement VALUES (2, 1089149905673253717, 'code.sql', 1, NULL, 'parsed', NULL, 'CREATE VIEW rpt.sales AS SELECT * FROM dw.sales');
INSERT INTO lineage_store.statement VALUES (2, 5923813072303021486, 'code.sql', 1, NULL, 'failed', 'syntax error at line 1, near `WHERE`', 'SELECT FROM WHERE');
INSERT INTO lineage_store.statement VALUES (1, 6218071315232891429, 'code.sql', 2, NULL, 'parsed', NULL, 'CREATE TABLE src.orders (id int, email text, net numeric, tax numeric, state text)');
INSERT INTO lineage_store.statement VALUES (1, 7731061363180875354, 'code.sql', 3, NULL, 'parsed', NULL, 'CREATE TABLE dw.sales (id int, email text, gross numeric)');
INSERT INTO lineage_store.statement VALUES (1, 8668974384987544877, 'code.sql', 4, NULL, 'parsed', NULL, 'CREATE PROCEDURE dw.load() LANGUAGE plpgsql AS');
INSERT INTO lineage_store.statement VALUES (1, 4227918148647825819, 'code.sql', 6, 'dw.load', 'parsed', NULL, 'CREATE TEMP TABLE paid AS SELECT * FROM src.orders WHERE state = ''paid''');
INSERT INTO lineage_store.statement VALUES (1, 5424217612013363429, 'code.sql', 7, 'dw.load', 'parsed', NULL, 'INSERT INTO dw.sales SELECT id, lower(email), net + tax FROM paid');


--
-- Data for Name: table_edge; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.table_edge VALUES (1292740258723275304, 15792135069292330, 1, 'filter');
INSERT INTO lineage_store.table_edge VALUES (15792135069292330, 6007964121317756354, 1, 'data');
INSERT INTO lineage_store.table_edge VALUES (1292740258723275304, 15792135069292330, 0.8333333333335, 'data');


--
-- Data for Name: table_level; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Data for Name: transformation; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.transformation VALUES (2, 0, 8222135526565467769, 266534157334429071, 1, 0, 0, 0, NULL, NULL);
INSERT INTO lineage_store.transformation VALUES (2, 0, 1467869753671896533, 1215826595851445172, 1, 0, 0, 0, NULL, NULL);
INSERT INTO lineage_store.transformation VALUES (2, 0, 7390955902458082270, 8598364963148001739, 1, 0, 0, 0, NULL, NULL);
INSERT INTO lineage_store.transformation VALUES (1, 1, 3049590583697720996, 1467869753671896533, 1, 2, 1, 0, NULL, 4227918148647825819);
INSERT INTO lineage_store.transformation VALUES (1, 1, 7382527689739703584, 7390955902458082270, 0.6666666666666666, 3, 1, 0, NULL, 4227918148647825819);
INSERT INTO lineage_store.transformation VALUES (1, 1, 8733157171610320115, 7390955902458082270, 0.6666666666666666, 3, 1, 0, NULL, 4227918148647825819);
INSERT INTO lineage_store.transformation VALUES (1, 1, 4192446195859778578, 8222135526565467769, 1, 1, 0, 0, NULL, 4227918148647825819);


--
-- Data for Name: unit; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.unit OVERRIDING SYSTEM VALUE VALUES (2, 2, 'code.sql', 'd6cfbd18233357272c2ce44d7ad5ff65bc343c5e', '60a039a3279f062057f33092c423db35c679e2e3', false, '\x78018b8e8e56720e72750c715508f3740d57282a28d12b4ecc492d56700c560876f571750e51d052700bf2f755482987c858c3c4c1a2e11eae41aed64a3a0a863a0a4a05f9c525e945a9c540ae52727e4aaa5e71610e909d579a93839b54caca4f022a4a4bcc294e8d8d4556170b0096793070', '[[[["","rpt","sales"],"view",[[[["dw","sales"],"",["public"]],[]]],"code.sql:1",false,"d0a570c0aac377023f02051e",[]]],[],[],[],[],[],[],[]]', '[[],[],[["","rpt","sales"]]]', '[["table",[["dw","sales"],"",["public"]],["reports","code.sql"]],["rival",["","rpt","sales"],["reports","code.sql"]],["label",["","rpt","sales"]],["label",["","dw","sales"]],["table",[["rpt","sales"],"",["rpt"]],["reports","code.sql"]]]', '9cdff0e0c70868edb31ac296');
INSERT INTO lineage_store.unit OVERRIDING SYSTEM VALUE VALUES (1, 1, 'code.sql', 'e6e22d56cf31359c3205963acd07aa529172ff2c', '60a039a3279f062057f33092c423db35c679e2e3', false, '\x78017590516bc23010c7bfca5104eb560a7b1e7ba8f5d609b5955af1a1fa903559e988499744f4e3ef5a95958179b8dcc1fffe77bfabaacadbabb8c0a84428a3798a604d1d6ac385b1e0b71c5ae5021047d64a70e242b9120ed4e9284c5b07e0d8e5afb08e3931a866afff4cf939b44c8a07968dd1d6de7d46bdeb228f71b12d10a85f6ac6fd19a451966ca304a1935d637f24441b984cf66a8ec932db2ba077c7c1d5fac6d4312221e106538c4b7882f7225f8d49771f4853ae006f30edf55362e8dd96d9068b92be32efd7b862dc8c5a1e80d46761fce142b3eb759e87b30c237a23f2c16c414b52e205f01280d769eb1a232c955eadb9080984727592f271f4bef52789be98b4e27018eb0ebf55d08e69', '[[[["","src","orders"],"table",["id","email","net","tax","state"],"code.sql:2",false,"5d31721709cd9f859d89f39e",[]],[["","dw","sales"],"table",["id","email","gross"],"code.sql:3",false,"57f9c5543aff13c1ef655555",[]]],[],[[["","dw","load"],"",[],[],[],false,true,"code.sql:4","490e984e0efd8116cb112271"]],[],[["routine .dw.load","paid","routine .dw.load()\u00000\u0000paid",["id","email","net","tax","state"]]],[],[],[]]', '[[],[],[["","dw","sales"]]]', '[["rival",["","src","orders"],["main","code.sql"]],["rival",["","dw","sales"],["main","code.sql"]],["routine_rival",["","dw","load"],"","code.sql:4",["main","code.sql"]],["triggers",["","dw","load"]],["table",[["src","orders"],"",["public","dw"]],["main","code.sql"]],["table",[["dw","sales"],"",["public","dw"]],["main","code.sql"]],["label",["","src","orders"]],["label",["","dw","sales"]],["table",[["src","orders"],"",["src"]],["main","code.sql"]],["table",[["dw","sales"],"",["dw"]],["main","code.sql"]]]', '44401ba59c20bf16bc9b04fc');


--
-- Data for Name: usage_period; Type: TABLE DATA; Schema: lineage_store; Owner: -
--

INSERT INTO lineage_store.usage_period VALUES ('2024-01-01 00:00:00+00', '2024-03-01 00:00:00+00');


--
-- Data for Name: warehouse; Type: TABLE DATA; Schema: lineage_store; Owner: -
--



--
-- Name: load_id_seq; Type: SEQUENCE SET; Schema: lineage_store; Owner: -
--

SELECT pg_catalog.setval('lineage_store.load_id_seq', 4, true);


--
-- Name: signature_id_seq; Type: SEQUENCE SET; Schema: lineage_store; Owner: -
--

SELECT pg_catalog.setval('lineage_store.signature_id_seq', 1, false);


--
-- Name: source_id_seq; Type: SEQUENCE SET; Schema: lineage_store; Owner: -
--

SELECT pg_catalog.setval('lineage_store.source_id_seq', 2, true);


--
-- Name: unit_id_seq; Type: SEQUENCE SET; Schema: lineage_store; Owner: -
--

SELECT pg_catalog.setval('lineage_store.unit_id_seq', 3, true);


--
-- Name: ignored_readers ignored_readers_pkey; Type: CONSTRAINT; Schema: lineage; Owner: -
--

ALTER TABLE ONLY lineage.ignored_readers
    ADD CONSTRAINT ignored_readers_pkey PRIMARY KEY (user_name, application);


--
-- Name: layer_rules layer_rules_pkey; Type: CONSTRAINT; Schema: lineage; Owner: -
--

ALTER TABLE ONLY lineage.layer_rules
    ADD CONSTRAINT layer_rules_pkey PRIMARY KEY (schema_name, may_read);


--
-- Name: naming_rules naming_rules_pkey; Type: CONSTRAINT; Schema: lineage; Owner: -
--

ALTER TABLE ONLY lineage.naming_rules
    ADD CONSTRAINT naming_rules_pkey PRIMARY KEY (schema_name, kind, pattern);


--
-- Name: neutral_functions neutral_functions_pkey; Type: CONSTRAINT; Schema: lineage; Owner: -
--

ALTER TABLE ONLY lineage.neutral_functions
    ADD CONSTRAINT neutral_functions_pkey PRIMARY KEY (name);


--
-- Name: tag_stopping_functions tag_stopping_functions_pkey; Type: CONSTRAINT; Schema: lineage; Owner: -
--

ALTER TABLE ONLY lineage.tag_stopping_functions
    ADD CONSTRAINT tag_stopping_functions_pkey PRIMARY KEY (name);


--
-- Name: tags tags_pkey; Type: CONSTRAINT; Schema: lineage; Owner: -
--

ALTER TABLE ONLY lineage.tags
    ADD CONSTRAINT tags_pkey PRIMARY KEY (name, tag);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


--
-- Name: alerted alerted_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.alerted
    ADD CONSTRAINT alerted_pkey PRIMARY KEY (key);


--
-- Name: closure_depc closure_depc_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.closure_depc
    ADD CONSTRAINT closure_depc_pkey PRIMARY KEY (depc_id);


--
-- Name: counter counter_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.counter
    ADD CONSTRAINT counter_pkey PRIMARY KEY (server, key);


--
-- Name: formula formula_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.formula
    ADD CONSTRAINT formula_pkey PRIMARY KEY (indicator, no);


--
-- Name: graph graph_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.graph
    ADD CONSTRAINT graph_pkey PRIMARY KEY (id);


--
-- Name: indicator indicator_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.indicator
    ADD CONSTRAINT indicator_pkey PRIMARY KEY (name);


--
-- Name: job job_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (name);


--
-- Name: job_wait job_wait_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.job_wait
    ADD CONSTRAINT job_wait_pkey PRIMARY KEY (job, awaited);


--
-- Name: known_problem known_problem_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.known_problem
    ADD CONSTRAINT known_problem_pkey PRIMARY KEY (key);


--
-- Name: level level_dimension_place_key; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.level
    ADD CONSTRAINT level_dimension_place_key UNIQUE (dimension, place);


--
-- Name: level_hash level_hash_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.level_hash
    ADD CONSTRAINT level_hash_pkey PRIMARY KEY (hash, level_id);


--
-- Name: level level_id_key; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.level
    ADD CONSTRAINT level_id_key UNIQUE (id);


--
-- Name: level level_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.level
    ADD CONSTRAINT level_pkey PRIMARY KEY (name);


--
-- Name: level_signature level_signature_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.level_signature
    ADD CONSTRAINT level_signature_pkey PRIMARY KEY (level);


--
-- Name: load load_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.load
    ADD CONSTRAINT load_pkey PRIMARY KEY (id);


--
-- Name: mapping mapping_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.mapping
    ADD CONSTRAINT mapping_pkey PRIMARY KEY (unit_id, no);


--
-- Name: pooled_sample pooled_sample_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.pooled_sample
    ADD CONSTRAINT pooled_sample_pkey PRIMARY KEY (signature_id, levels);


--
-- Name: profiled_column profiled_column_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.profiled_column
    ADD CONSTRAINT profiled_column_pkey PRIMARY KEY (name);


--
-- Name: profiled_table profiled_table_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.profiled_table
    ADD CONSTRAINT profiled_table_pkey PRIMARY KEY (name);


--
-- Name: reader reader_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.reader
    ADD CONSTRAINT reader_pkey PRIMARY KEY (id);


--
-- Name: schema_edge schema_edge_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.schema_edge
    ADD CONSTRAINT schema_edge_pkey PRIMARY KEY (target_id, source_id, kind);


--
-- Name: shape_count shape_count_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.shape_count
    ADD CONSTRAINT shape_count_pkey PRIMARY KEY (shape_id, reader_id);


--
-- Name: shape shape_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.shape
    ADD CONSTRAINT shape_pkey PRIMARY KEY (id);


--
-- Name: signature signature_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.signature
    ADD CONSTRAINT signature_pkey PRIMARY KEY (id);


--
-- Name: signature_sample signature_sample_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.signature_sample
    ADD CONSTRAINT signature_sample_pkey PRIMARY KEY (signature_id, level);


--
-- Name: signature signature_table_name_levels_key; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.signature
    ADD CONSTRAINT signature_table_name_levels_key UNIQUE (table_name, levels);


--
-- Name: source source_name_key; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.source
    ADD CONSTRAINT source_name_key UNIQUE (name);


--
-- Name: source source_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.source
    ADD CONSTRAINT source_pkey PRIMARY KEY (id);


--
-- Name: table_level table_level_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.table_level
    ADD CONSTRAINT table_level_pkey PRIMARY KEY (table_name, level);


--
-- Name: unit unit_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.unit
    ADD CONSTRAINT unit_pkey PRIMARY KEY (id);


--
-- Name: unit unit_source_id_path_key; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.unit
    ADD CONSTRAINT unit_source_id_path_key UNIQUE (source_id, path);


--
-- Name: usage_period usage_period_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.usage_period
    ADD CONSTRAINT usage_period_pkey PRIMARY KEY (first_at, last_at);


--
-- Name: warehouse warehouse_pkey; Type: CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.warehouse
    ADD CONSTRAINT warehouse_pkey PRIMARY KEY (is_only);


--
-- Name: settings_has_one_row; Type: INDEX; Schema: lineage; Owner: -
--

CREATE UNIQUE INDEX settings_has_one_row ON lineage.settings USING btree ((true));


--
-- Name: access_by_actor; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX access_by_actor ON lineage_store.access USING btree (actor_id);


--
-- Name: access_by_object; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX access_by_object ON lineage_store.access USING btree (object_id);


--
-- Name: access_by_unit; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX access_by_unit ON lineage_store.access USING btree (unit_id);


--
-- Name: call_by_callee; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX call_by_callee ON lineage_store.call USING btree (callee_id);


--
-- Name: call_by_caller; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX call_by_caller ON lineage_store.call USING btree (caller_id);


--
-- Name: call_by_unit; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX call_by_unit ON lineage_store.call USING btree (unit_id);


--
-- Name: call_link_by_unit; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX call_link_by_unit ON lineage_store.call_link USING btree (unit_id);


--
-- Name: closure_dep_by_dep; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX closure_dep_by_dep ON lineage_store.closure_dep USING btree (dep_id);


--
-- Name: closure_dep_by_node; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX closure_dep_by_node ON lineage_store.closure_dep USING btree (node_id, dep_id);


--
-- Name: closure_depc_by_dep; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX closure_depc_by_dep ON lineage_store.closure_depc USING gin (dep_ids) WITH (gin_pending_list_limit='262144');


--
-- Name: closure_node_by_dep; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX closure_node_by_dep ON lineage_store.closure_node USING btree (dep_id);


--
-- Name: closure_node_by_depc; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX closure_node_by_depc ON lineage_store.closure_node USING btree (depc_id);


--
-- Name: closure_node_by_node; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE UNIQUE INDEX closure_node_by_node ON lineage_store.closure_node USING btree (node_id, graph_id);


--
-- Name: column_edge_by_load; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX column_edge_by_load ON lineage_store.column_edge USING btree (since_load);


--
-- Name: column_edge_by_source; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX column_edge_by_source ON lineage_store.column_edge USING btree (source_id);


--
-- Name: column_edge_by_target; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE UNIQUE INDEX column_edge_by_target ON lineage_store.column_edge USING btree (target_id, source_id);


--
-- Name: column_signature_column_name_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX column_signature_column_name_idx ON lineage_store.column_signature USING btree (column_name);


--
-- Name: condition_column_id_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX condition_column_id_idx ON lineage_store.condition USING btree (column_id);


--
-- Name: condition_unit_id_mapping_no_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX condition_unit_id_mapping_no_idx ON lineage_store.condition USING btree (unit_id, mapping_no);


--
-- Name: counted_hour_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX counted_hour_idx ON lineage_store.counted USING btree (hour);


--
-- Name: declaration_by_node; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX declaration_by_node ON lineage_store.declaration USING btree (node_id);


--
-- Name: declaration_by_unit; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX declaration_by_unit ON lineage_store.declaration USING btree (unit_id);


--
-- Name: expression_by_no; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE UNIQUE INDEX expression_by_no ON lineage_store.expression USING btree (unit_id, no);


--
-- Name: filter_by_local; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX filter_by_local ON lineage_store.filter USING btree (source_id) WHERE (source_id < 0);


--
-- Name: filter_by_unit; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX filter_by_unit ON lineage_store.filter USING btree (unit_id);


--
-- Name: flow_by_local; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX flow_by_local ON lineage_store.flow USING btree (source_id) WHERE (source_id < 0);


--
-- Name: flow_by_unit; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX flow_by_unit ON lineage_store.flow USING btree (unit_id);


--
-- Name: load_source_name_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX load_source_name_idx ON lineage_store.load USING btree (source_name);


--
-- Name: local_feed_by_local; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX local_feed_by_local ON lineage_store.local_feed USING btree (local_id);


--
-- Name: local_feed_by_target; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX local_feed_by_target ON lineage_store.local_feed USING btree (target_id);


--
-- Name: local_feed_by_unit; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX local_feed_by_unit ON lineage_store.local_feed USING btree (unit_id);


--
-- Name: local_step_source_id_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX local_step_source_id_idx ON lineage_store.local_step USING btree (source_id);


--
-- Name: local_step_target_id_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX local_step_target_id_idx ON lineage_store.local_step USING btree (target_id);


--
-- Name: local_step_target_id_idx1; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX local_step_target_id_idx1 ON lineage_store.local_step USING btree (target_id) WHERE ((source_id < 0) AND (inward IS NOT TRUE));


--
-- Name: local_step_unit_id_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX local_step_unit_id_idx ON lineage_store.local_step USING btree (unit_id);


--
-- Name: mapping_by_statement; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX mapping_by_statement ON lineage_store.mapping USING btree (statement_id);


--
-- Name: mapping_by_target; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX mapping_by_target ON lineage_store.mapping USING btree (target_id);


--
-- Name: mapping_filter_by_mapping; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX mapping_filter_by_mapping ON lineage_store.mapping_filter USING btree (unit_id, mapping_no);


--
-- Name: mapping_filter_by_source; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX mapping_filter_by_source ON lineage_store.mapping_filter USING btree (source_id);


--
-- Name: mapping_filter_by_target; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX mapping_filter_by_target ON lineage_store.mapping_filter USING btree (target_id);


--
-- Name: node_by_id; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE UNIQUE INDEX node_by_id ON lineage_store.node USING btree (id);


--
-- Name: node_by_name; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE UNIQUE INDEX node_by_name ON lineage_store.node USING btree (name, kind);


--
-- Name: node_by_parent; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX node_by_parent ON lineage_store.node USING btree (parent_id);


--
-- Name: node_by_table; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX node_by_table ON lineage_store.node USING btree (table_id);


--
-- Name: past_edge_since_load_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX past_edge_since_load_idx ON lineage_store.past_edge USING btree (since_load);


--
-- Name: past_edge_source_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX past_edge_source_idx ON lineage_store.past_edge USING btree (source);


--
-- Name: past_edge_target_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX past_edge_target_idx ON lineage_store.past_edge USING btree (target);


--
-- Name: past_edge_until_load_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX past_edge_until_load_idx ON lineage_store.past_edge USING btree (until_load);


--
-- Name: profiled_column_table_name_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX profiled_column_table_name_idx ON lineage_store.profiled_column USING btree (table_name);


--
-- Name: read_by_source; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX read_by_source ON lineage_store.read USING btree (source_id);


--
-- Name: read_by_statement; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX read_by_statement ON lineage_store.read USING btree (statement_id);


--
-- Name: read_by_target; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX read_by_target ON lineage_store.read USING btree (target_id);


--
-- Name: read_by_unit; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX read_by_unit ON lineage_store.read USING btree (unit_id);


--
-- Name: schema_edge_source_id_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX schema_edge_source_id_idx ON lineage_store.schema_edge USING btree (source_id);


--
-- Name: shape_touch_node_id_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX shape_touch_node_id_idx ON lineage_store.shape_touch USING btree (node_id);


--
-- Name: shape_use_shape_id_idx; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX shape_use_shape_id_idx ON lineage_store.shape_use USING btree (shape_id);


--
-- Name: statement_by_file; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX statement_by_file ON lineage_store.statement USING btree (file);


--
-- Name: statement_by_id; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE UNIQUE INDEX statement_by_id ON lineage_store.statement USING btree (id);


--
-- Name: statement_by_problem; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX statement_by_problem ON lineage_store.statement USING btree (id) WHERE (error IS NOT NULL);


--
-- Name: statement_by_routine; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX statement_by_routine ON lineage_store.statement USING btree (routine);


--
-- Name: statement_by_unit; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX statement_by_unit ON lineage_store.statement USING btree (unit_id);


--
-- Name: table_edge_by_source; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX table_edge_by_source ON lineage_store.table_edge USING btree (source_id);


--
-- Name: table_edge_by_target; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE UNIQUE INDEX table_edge_by_target ON lineage_store.table_edge USING btree (target_id, source_id, kind);


--
-- Name: transformation_by_mapping; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX transformation_by_mapping ON lineage_store.transformation USING btree (unit_id, mapping_no);


--
-- Name: transformation_by_source; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX transformation_by_source ON lineage_store.transformation USING btree (source_id);


--
-- Name: transformation_by_target; Type: INDEX; Schema: lineage_store; Owner: -
--

CREATE INDEX transformation_by_target ON lineage_store.transformation USING btree (target_id);


--
-- Name: column_signature column_signature_column_name_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.column_signature
    ADD CONSTRAINT column_signature_column_name_fkey FOREIGN KEY (column_name) REFERENCES lineage_store.profiled_column(name) ON DELETE CASCADE;


--
-- Name: formula formula_indicator_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.formula
    ADD CONSTRAINT formula_indicator_fkey FOREIGN KEY (indicator) REFERENCES lineage_store.indicator(name) ON DELETE CASCADE;


--
-- Name: job_run job_run_job_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.job_run
    ADD CONSTRAINT job_run_job_fkey FOREIGN KEY (job) REFERENCES lineage_store.job(name) ON DELETE CASCADE;


--
-- Name: job_wait job_wait_awaited_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.job_wait
    ADD CONSTRAINT job_wait_awaited_fkey FOREIGN KEY (awaited) REFERENCES lineage_store.job(name) ON DELETE CASCADE;


--
-- Name: job_wait job_wait_job_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.job_wait
    ADD CONSTRAINT job_wait_job_fkey FOREIGN KEY (job) REFERENCES lineage_store.job(name) ON DELETE CASCADE;


--
-- Name: level_signature level_signature_level_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.level_signature
    ADD CONSTRAINT level_signature_level_fkey FOREIGN KEY (level) REFERENCES lineage_store.level(name) ON DELETE CASCADE;


--
-- Name: pooled_sample pooled_sample_signature_id_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.pooled_sample
    ADD CONSTRAINT pooled_sample_signature_id_fkey FOREIGN KEY (signature_id) REFERENCES lineage_store.signature(id) ON DELETE CASCADE;


--
-- Name: profiled_column profiled_column_table_name_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.profiled_column
    ADD CONSTRAINT profiled_column_table_name_fkey FOREIGN KEY (table_name) REFERENCES lineage_store.profiled_table(name) ON DELETE CASCADE;


--
-- Name: shape_use shape_use_shape_id_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.shape_use
    ADD CONSTRAINT shape_use_shape_id_fkey FOREIGN KEY (shape_id) REFERENCES lineage_store.shape(id) ON DELETE CASCADE;


--
-- Name: signature_sample signature_sample_signature_id_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.signature_sample
    ADD CONSTRAINT signature_sample_signature_id_fkey FOREIGN KEY (signature_id) REFERENCES lineage_store.signature(id) ON DELETE CASCADE;


--
-- Name: signature signature_table_name_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.signature
    ADD CONSTRAINT signature_table_name_fkey FOREIGN KEY (table_name) REFERENCES lineage_store.profiled_table(name) ON DELETE CASCADE;


--
-- Name: table_level table_level_level_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.table_level
    ADD CONSTRAINT table_level_level_fkey FOREIGN KEY (level) REFERENCES lineage_store.level(name) ON DELETE CASCADE;


--
-- Name: table_level table_level_table_name_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.table_level
    ADD CONSTRAINT table_level_table_name_fkey FOREIGN KEY (table_name) REFERENCES lineage_store.profiled_table(name) ON DELETE CASCADE;


--
-- Name: unit unit_source_id_fkey; Type: FK CONSTRAINT; Schema: lineage_store; Owner: -
--

ALTER TABLE ONLY lineage_store.unit
    ADD CONSTRAINT unit_source_id_fkey FOREIGN KEY (source_id) REFERENCES lineage_store.source(id) ON DELETE CASCADE;


--
-- Name: SCHEMA lineage; Type: ACL; Schema: -; Owner: -
--

GRANT USAGE ON SCHEMA lineage TO PUBLIC;


--
-- Name: TABLE column_edges; Type: ACL; Schema: lineage; Owner: -
--

GRANT SELECT ON TABLE lineage.column_edges TO PUBLIC;


--
-- Name: TABLE heavy; Type: ACL; Schema: public; Owner: -
--

GRANT SELECT ON TABLE public.heavy TO PUBLIC;


--
-- PostgreSQL database dump complete
--


