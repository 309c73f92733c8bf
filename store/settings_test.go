package store_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store"
)

func TestDatabaseDefaultsDoNotApplyToAnyWrite(t *testing.T) {
	t.Parallel()
	for name, getURL := range map[string]func(*testing.T, string) string{
		"direct":    func(_ *testing.T, databaseURL string) string { return databaseURL },
		"pgbouncer": startPgBouncer,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			databaseURL := testdb.CreateDatabase(t)
			config, err := pgx.ParseConfig(databaseURL)
			require.NoError(t, err)
			for _, setting := range []string{
				"default_transaction_isolation = serializable", "synchronous_commit = off", "DateStyle = 'SQL, DMY'", "IntervalStyle = iso_8601",
				"client_encoding = LATIN1", "search_path = public, pg_catalog", "lock_timeout = '20s'",
				"standard_conforming_strings = off",
			} {
				testdb.Exec(t, databaseURL, "ALTER DATABASE "+config.Database+" SET "+setting)
			}
			nodeURL := getURL(t, databaseURL)
			require.NoError(t, store.Migrate(t.Context(), nodeURL))
			// A trigger on every table, River's included, records the settings of each statement that writes.
			testdb.Exec(t, databaseURL, `CREATE TABLE public.writes (table_name text, settings text);
				CREATE FUNCTION public.record_write() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
					INSERT INTO public.writes SELECT TG_TABLE_NAME, string_agg(current_setting(name), '|') FROM unnest(ARRAY[
						'transaction_isolation', 'synchronous_commit', 'client_encoding', 'search_path', 'lock_timeout',
						'standard_conforming_strings', 'IntervalStyle']) name;
					RETURN NULL;
				END $$;
				DO $$ DECLARE name text; BEGIN
					FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'hookline' AND tablename NOT IN ('outbox', 'migrations') LOOP
						EXECUTE format('CREATE TRIGGER record_write AFTER INSERT OR UPDATE OR DELETE ON hookline.%I
							EXECUTE FUNCTION public.record_write()', name);
					END LOOP;
				END $$`)

			requireNodeWorkflowsSucceed(t, nodeURL)

			require.Subset(t, testdb.QueryValue[[]string](t, databaseURL, `SELECT array_agg(DISTINCT table_name) FROM public.writes`),
				[]string{"events", "pending_deliveries", "leases", "river_job", "river_queue"})
			require.Empty(t, testdb.QueryValue[[]string](t, databaseURL, `SELECT array_agg(DISTINCT table_name || ': ' || settings)
				FROM public.writes WHERE settings <> 'read committed|on|UTF8|pg_catalog, pg_temp|0|on|postgres'`))
			require.Equal(t, "off", testdb.QueryValue[string](t, nodeURL+"&default_query_exec_mode=exec", `SHOW synchronous_commit`),
				"other clients keep the database's defaults")
		})
	}
}

func TestOpenRejectsPoolSizeOfOne(t *testing.T) {
	t.Parallel()
	_, err := store.Open(t.Context(), store.Config{DatabaseURL: testdb.CreateDatabase(t) + "&pool_max_conns=1"})
	require.ErrorContains(t, err, "pool_max_conns is 1; it must be at least 2")
}

func TestNodeRunsWithPoolSizeOfTwo(t *testing.T) {
	t.Parallel()
	requireNodeWorkflowsSucceed(t, testdb.CreateDatabase(t), "pool_max_conns=2")
}
