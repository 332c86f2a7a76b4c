-- One bit per key in the sample of p_sampled: does p_other have it? The AND of several is a sample
-- of their join. The paper takes the least containment of the pairs instead, which is too high
-- where the pairs share different keys.
CREATE OR REPLACE FUNCTION lineage_store.sample_found(p_sampled integer, p_other integer)
RETURNS varbit LANGUAGE plpgsql STABLE AS $$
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
