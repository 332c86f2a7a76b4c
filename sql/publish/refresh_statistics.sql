-- Analyses those of these tables that this transaction has changed by a tenth or more. The next
-- step reads them before autovacuum could.
CREATE OR REPLACE PROCEDURE lineage_store.refresh_statistics(VARIADIC p_tables text[])
LANGUAGE plpgsql SET default_statistics_target = 10 AS $$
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
