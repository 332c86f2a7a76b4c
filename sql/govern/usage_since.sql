-- When the last p_days days of usage began; with 0, all of it. NULL, with a warning, if there are
-- not that many. They are counted back from the newest event, since a log may be loaded late.
CREATE OR REPLACE FUNCTION lineage_store.usage_since(p_days integer)
RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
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
