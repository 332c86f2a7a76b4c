-- One row per formula and set of tables that answers a question (paper, §4 and algorithm 1).
-- `columns` follows the formula's measures. Joinability is the share of keys that survive the join,
-- of the smallest table that has all the levels.
CREATE OR REPLACE FUNCTION lineage_store.solutions(p_indicator text, p_levels text[])
RETURNS TABLE (
    formula_no integer, columns text[], tables text[], joinability double precision, keys bigint,
    caveats text[]
) LANGUAGE sql STABLE AS $$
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
