-- One bit per key in the sample of p_sampled: does p_other have it? The AND of several is a sample
-- of their join. The paper takes the least containment of the pairs instead, which is too high
-- where the pairs share different keys.
CREATE OR REPLACE FUNCTION lineage_store.sample_found(p_sampled integer, p_other integer)
RETURNS varbit LANGUAGE sql STABLE AS $$
    SELECT string_agg(
               CASE WHEN sampled.hash IN (
                   SELECT unnest(held) FROM lineage_store.signature WHERE id = p_other
               ) THEN '1' ELSE '0' END,
               '' ORDER BY sampled.place
           )::varbit
    FROM lineage_store.sample_keys(
        p_sampled, (SELECT levels FROM lineage_store.signature WHERE id = p_other)
    ) AS sampled
$$;
