-- The pool of p_levels: the hashes of all sampled keys, reduced to those levels, in order.
-- Each sample is noted as places in it.
CREATE OR REPLACE FUNCTION lineage_store.pool_samples(p_levels text[])
RETURNS bigint[] LANGUAGE sql VOLATILE SET jit = off AS $$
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
