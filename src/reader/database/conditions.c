#include "reader/database/conditions.h"

#include "reader/database/sql.h"

/* A row with no end may be that of a job which ended all the same, but is no use as a past run. */
void conditions_add_window(struct buffer *sql, const struct selection_terms *terms)
{
	const amount since = larger(terms->since, 1);

	if (known(terms->until) && terms->enough)
		buffer_printf(sql, "j.time_end>=%.0f AND j.time_end<%.0f", since, terms->until);
	else if (known(terms->until))
		buffer_printf(sql,
			      "(j.time_end=0 AND j.time_eligible<%.0f OR j.time_end>=%.0f AND "
			      "j.time_end<%.0f)",
			      terms->until, since, terms->until);
	else
		buffer_printf(sql, "(j.time_end=0 OR j.time_end>=%.0f)", since);
}

void conditions_add_and(struct buffer *condition)
{
	buffer_add(condition, condition->length ? " AND " : "");
}

static void add_names(struct buffer *condition, const char *column, const struct words *names,
		      const char *around)
{
	if (names->count) {
		conditions_add_and(condition);
		sql_add_like(condition, column, names, around);
	}
}

static void add_states(struct buffer *condition, uint32_t unwanted)
{
	struct numbers stored = {0};

	for (enum state state = STATE_PENDING; state < STATE_COUNT; state++)
		if (unwanted & STATE_BIT(state))
			numbers_add(&stored, state_to_stored(state));
	if (stored.count) {
		conditions_add_and(condition);
		buffer_add(condition, "NOT ");
		sql_add_in(condition, "j.state", &stored);
	}
	numbers_free(&stored);
}

/* Adds each of `names` to `globs`, between two texts. */
static void add_globs(struct words *globs, const char *before, const struct words *names,
		      const char *after)
{
	struct buffer glob = {0};

	for (size_t i = 0; i < names->count; i++) {
		buffer_printf(&glob, "%s%s%s", before, names->items[i], after);
		words_add_buffer(globs, &glob);
	}
}

/* Every place where job_rule() looks. Snakemake's submit line may list all the rules of the
 * workflow, so there the name alone would narrow nothing. */
static void add_rules(struct buffer *condition, const struct cluster *cluster,
		      const struct words *rules)
{
	struct words marked = {0};

	/* With no release, it is not known whether there are submit lines. */
	if (!rules->count || cluster->release_guessed)
		return;
	if (cluster->release >= RELEASE_21_08) {
		add_globs(&marked, "rule_", rules, "");
		add_globs(&marked, "/snakejob.", rules, ".");
	}
	conditions_add_and(condition);
	buffer_add(condition, "(");
	sql_add_like(condition, "CONCAT_WS(' ',j.job_name,j.derived_es)", rules, "%");
	buffer_add(condition, " OR ");
	sql_add_like(condition, "j.submit_line", &marked, "%");
	buffer_add(condition, ")");
	words_free(&marked);
}

static void add_directories(struct buffer *condition, const struct words *directories)
{
	struct words globs = {0};

	add_globs(&globs, "", directories, "*");
	add_names(condition, "j.work_dir", &globs, "");
	words_free(&globs);
}

void conditions_add_filters(struct buffer *condition, const struct fetch *fetch)
{
	const struct words *const lists = fetch->selection->lists;

	add_states(condition, fetch->selection->terms.unwanted_states);
	add_names(condition, "j.job_name", &lists[LIST_NAMES], "");
	add_names(condition, "j.`partition`", &lists[LIST_PARTITIONS], "%");
	add_directories(condition, &lists[LIST_DIRECTORIES]);
	/* Names narrow the search enough, and spare the server reading every submit line. */
	if (!lists[LIST_NAMES].count)
		add_rules(condition, fetch->cluster, &lists[LIST_RULES]);
	if (lists[LIST_QOS].count) {
		conditions_add_and(condition);
		buffer_add(condition, "j.id_qos+0 IN (SELECT id FROM qos_table WHERE ");
		sql_add_like(condition, "name", &lists[LIST_QOS], "");
		buffer_add(condition, ")");
	}
}
