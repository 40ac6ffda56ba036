#include "source/database_survey.h"

#include "reader/database/replica.h"
#include "reader/database/rows.h"
#include "reader/database/sql.h"
#include "source/slurm_command.h"

enum { SACCTMGR_SECONDS = 5 };

struct surveyor {
	struct db db;
	struct database_survey *survey;
	/* The current table: its quoted name, its cluster's release, and its columns so far. */
	const char *table;
	unsigned release;
	struct buffer columns;
	/* Those of them that jeff cannot do without. */
	struct buffer needed;
	bool in_steps;
	bool failed;
	/* No query is made, and the releases alone say which columns there are. */
	bool offline;
};

static void ignore_row(void *context, const char *const *cells)
{
	(void)context;
	(void)cells;
}

static bool can_select(struct surveyor *surveyor, const char *columns)
{
	if (surveyor->offline) {
		surveyor->db.failure = DB_NOT_GRANTED;
		return false;
	}
	buffer_printf(&surveyor->db.sql, "SELECT %s FROM %s LIMIT 0", columns, surveyor->table);
	return db_query(&surveyor->db, ignore_row, NULL);
}

/* An account cannot tell a column that it may not read from one that is not there. */
static void add_column(void *context, const char *name, unsigned since)
{
	struct surveyor *const surveyor = context;
	struct buffer quoted = {0};

	sql_add_identifier(&quoted, name, "");
	const bool there = !since || can_select(surveyor, buffer_text(&quoted));
	const bool withheld =
		!there && surveyor->db.failure == DB_NOT_GRANTED && since <= surveyor->release;

	if (there || withheld)
		buffer_add_item(&surveyor->columns, ", ", buffer_text(&quoted));
	if (withheld && surveyor->in_steps && strcmp(name, "submit_line") == 0)
		surveyor->survey->lacks_step_lines = true;
	else if (withheld && (strcmp(name, "std_out") == 0 || strcmp(name, "std_err") == 0))
		surveyor->survey->lacks_output_files = true;
	else if (there || withheld)
		buffer_add_item(&surveyor->needed, ", ", buffer_text(&quoted));
	buffer_free(&quoted);
}

static void begin_table(struct surveyor *surveyor, const char *table, const char *columns)
{
	struct words names = {0};

	surveyor->table = table;
	surveyor->columns.length = surveyor->needed.length = 0;
	surveyor->in_steps = false;
	words_split(&names, columns, " ");
	for (size_t i = 0; i < names.count; i++)
		add_column(surveyor, names.items[i], 0);
	words_free(&names);
}

static void end_table(struct surveyor *surveyor)
{
	const char *const columns = buffer_text(&surveyor->columns);
	struct buffer grant = {0};

	buffer_printf(&grant, "GRANT SELECT (%s) ON ", columns);
	sql_add_identifier(&grant, db_name(&surveyor->db), "");
	buffer_printf(&grant, ".%s", surveyor->table);
	words_add(&surveyor->survey->grants, buffer_text(&grant));
	buffer_free(&grant);
	if (surveyor->failed || can_select(surveyor, buffer_text(&surveyor->needed)))
		return;
	if (surveyor->db.failure == DB_NOT_GRANTED)
		words_add(&surveyor->survey->unreadable, surveyor->table);
	else
		surveyor->failed = true;
}

static const char *release_name(unsigned release)
{
	static const char *const names[] = {"20.11", "21.08", "22.05", "23.02", "23.11",
					    "24.05", "24.11", "25.05", "25.11", "26.05"};

	if (release == RELEASE_UNKNOWN)
		return "of an unknown release";
	if (release < RELEASE_20_11)
		return "before 20.11";
	return release <= RELEASE_26_05 ? names[release - RELEASE_20_11] : "after 26.05";
}

static void survey_cluster(struct surveyor *surveyor, const struct cluster *cluster)
{
	surveyor->table = cluster->job_table;
	/* A deleted cluster keeps its tables if it has jobs, which -M can still ask for. */
	if (cluster->deleted && !can_select(surveyor, "id_job"))
		return;
	if (!cluster->deleted) {
		words_add(&surveyor->survey->clusters, cluster->name);
		words_add(&surveyor->survey->releases, release_name(cluster->release));
	}
	/* With no release to go by, a grant on a column that may not exist could fail. */
	surveyor->release = cluster->release == RELEASE_UNKNOWN ? 0 : cluster->release;
	begin_table(surveyor, cluster->job_table, "");
	rows_list_columns(JOB_TABLE, add_column, surveyor);
	end_table(surveyor);
	/* information_schema does not list rights that come from a role, so try a query. */
	surveyor->survey->reads_whole_tables |= !surveyor->failed && can_select(surveyor, "*");
	begin_table(surveyor, cluster->step_table, "");
	surveyor->in_steps = true;
	rows_list_columns(STEP_TABLE, add_column, surveyor);
	end_table(surveyor);
	begin_table(surveyor, cluster->association_table, "id_assoc user acct parent_acct deleted");
	add_column(surveyor, "flags", RELEASE_24_05);
	end_table(surveyor);
}

static void survey_tables(struct surveyor *surveyor, const struct catalog *catalog)
{
	static const char *const shared_tables[][2] = {
		{"`cluster_table`", "name rpc_version deleted"},
		{"`tres_table`", "id type name"},
		{"`qos_table`", "id name"},
		{"`user_table`", "name admin_level deleted"},
		{"`acct_coord_table`", "user acct deleted"},
	};

	for (size_t i = 0; i < COUNT_OF(shared_tables); i++) {
		begin_table(surveyor, shared_tables[i][0], shared_tables[i][1]);
		end_table(surveyor);
	}
	for (size_t i = 0; i < catalog->clusters.count; i++)
		survey_cluster(surveyor, &catalog->clusters.items[i]);
}

static void read_account(void *context, const char *const *cells)
{
	struct database_survey *const survey = context;

	buffer_add(&survey->server, cells[0]);
	buffer_add(&survey->account, cells[1]);
	survey->connections_capped = sql_number(cells[2]) > 0;
}

/* The last two, MariaDB's and MySQL's, show how far behind a replica is. */
static bool is_harmless(const char *privilege)
{
	return strcmp(privilege, "USAGE") == 0 || strcmp(privilege, "SLAVE MONITOR") == 0 ||
	       strcmp(privilege, "REPLICATION CLIENT") == 0;
}

static void read_privilege(void *context, const char *const *cells)
{
	struct database_survey *const survey = context;

	if (strcmp(cells[0], "SELECT") == 0)
		survey->reads_whole_tables = true;
	else if (!is_harmless(cells[0]))
		survey->can_write = true;
}

#define ACCOUNT                                                                                    \
	"CONCAT(QUOTE(SUBSTRING_INDEX(CURRENT_USER(),'@',1)),'@',"                                 \
	"QUOTE(SUBSTRING_INDEX(CURRENT_USER(),'@',-1)))"
#define PRIVILEGES_IN(table)                                                                       \
	"SELECT PRIVILEGE_TYPE FROM information_schema." table " WHERE GRANTEE=" ACCOUNT

static bool survey_account(struct db *db, struct database_survey *survey)
{
	buffer_add(&db->sql, "SELECT VERSION()," ACCOUNT ",@@max_user_connections");
	if (!db_query(db, read_account, survey))
		return false;
	survey->encrypted = db_is_encrypted(db);
	buffer_add(&db->sql, PRIVILEGES_IN("USER_PRIVILEGES"));
	buffer_add(&db->sql, " UNION ALL " PRIVILEGES_IN("SCHEMA_PRIVILEGES"));
	buffer_add(&db->sql, " AND DATABASE() LIKE TABLE_SCHEMA");
	buffer_add(&db->sql, " UNION ALL " PRIVILEGES_IN("TABLE_PRIVILEGES"));
	buffer_add(&db->sql, " AND TABLE_SCHEMA=DATABASE()");
	return db_query(db, read_privilege, survey);
}

bool database_survey(const struct settings *settings, struct database_survey *survey,
		     struct error *error)
{
	struct surveyor surveyor = {.db.settings = settings, .survey = survey};
	struct catalog catalog = {0};

	*survey = (struct database_survey){0};
	surveyor.failed =
		!survey_account(&surveyor.db, survey) || !catalog_load(&catalog, &surveyor.db, 0);
	if (!surveyor.failed)
		survey_tables(&surveyor, &catalog);
	if (surveyor.failed)
		*error = surveyor.db.error;
	survey->read_only = !surveyor.failed && catalog.read_only;
	if (survey->read_only && !replica_is_usable(&surveyor.db, &survey->lag))
		buffer_add(&survey->why_too_late, surveyor.db.error.text);
	buffer_free(&surveyor.columns);
	buffer_free(&surveyor.needed);
	catalog_free(&catalog);
	db_free(&surveyor.db);
	return !surveyor.failed;
}

bool database_survey_by_sacctmgr(const struct settings *settings, struct database_survey *survey)
{
	struct surveyor surveyor = {.db.settings = settings, .survey = survey, .offline = true};
	struct catalog catalog = {0};
	struct words lines = {0};

	slurm_command_lines("sacctmgr -nP show cluster format=Cluster,RPC", NULL, SACCTMGR_SECONDS,
			    &lines);
	for (size_t i = 0; i < lines.count; i++) {
		char *const bar = strchr(lines.items[i], '|');

		if (bar) {
			*bar = '\0';
			catalog_add_cluster(&catalog, lines.items[i], sql_number(bar + 1), false);
		}
	}
	*survey = (struct database_survey){0};
	survey_tables(&surveyor, &catalog);
	buffer_free(&surveyor.columns);
	buffer_free(&surveyor.needed);
	catalog_free(&catalog);
	words_free(&lines);
	return survey->clusters.count > 0;
}

void database_survey_free(struct database_survey *survey)
{
	buffer_free(&survey->server);
	buffer_free(&survey->account);
	buffer_free(&survey->why_too_late);
	words_free(&survey->clusters);
	words_free(&survey->releases);
	words_free(&survey->grants);
	words_free(&survey->unreadable);
}
