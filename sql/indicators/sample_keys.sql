-- One row per key in a signature's sample, with the hash of its members on p_levels alone.
CREATE OR REPLACE FUNCTION lineage_store.sample_keys(p_signature integer, p_levels text[])
RETURNS TABLE (place bigint, hash bigint) LANGUAGE sql STABLE AS $$
    SELECT member.place, bit_xor(member.hash)
    FROM lineage_store.signature_sample AS sample
    CROSS JOIN unnest(sample.hashes) WITH ORDINALITY AS member (hash, place)
    WHERE sample.signature_id = p_signature AND sample.level = ANY (p_levels)
    GROUP BY member.place
$$;
