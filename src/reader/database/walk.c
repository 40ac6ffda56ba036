#include "reader/database/walk.h"

#include "reader/database/sql.h"

enum { ENTRIES_AT_ONCE = 16384, NO_END_COLUMN = -1 };
/* A scan also stops at one row in so many whatever it holds, so that a limit keeps it short. */
enum { MILESTONE_ONE_IN = 61, MILESTONES_AT_ONCE = 512 };

/* InnoDB ends every index with the primary key, which makes each entry unique. */
static const struct index {
	const char *name;
	const char *columns[WALK_COLUMN_LIMIT + 1];
	int end_column;
	/* The key, if it is not the last of the columns. */
	const char *key;
} indexes[] = {
	[WALK_BY_END] = {"rollup2", {"time_end", "time_eligible", "job_db_inx"}, 0, NULL},
	[WALK_BY_USER] = {"sacct_def2",
			  {"id_user", "time_end", "time_eligible", "job_db_inx"},
			  1,
			  NULL},
	[WALK_BY_ASSOCIATION] = {"association", {"id_assoc", "job_db_inx"}, NO_END_COLUMN, NULL},
	/* This index is unique as it is, and Slurm leaves its name to the server. */
	[WALK_BY_ID] = {NULL, {"id_job", "time_submit"}, NO_END_COLUMN, "j.job_db_inx"},
	[WALK_BY_ARRAY] = {"array_job", {"id_array_job", "job_db_inx"}, NO_END_COLUMN, NULL},
	[WALK_BY_HET_JOB] = {"het_job", {"het_job_id", "job_db_inx"}, NO_END_COLUMN, NULL},
	[WALK_BY_KEY] = {"PRIMARY", {"job_db_inx"}, NO_END_COLUMN, NULL},
};

static void add_columns(const struct walk *walk, struct buffer *sql)
{
	const char *const *const columns = indexes[walk->index].columns;

	for (size_t i = 0; columns[i]; i++)
		buffer_printf(sql, "%sj.%s", i ? "," : "", columns[i]);
}

/* Spelt out, because the servers make no index range of a comparison between rows. */
static void add_after_last(const struct walk *walk, struct buffer *sql)
{
	const char *const *const columns = indexes[walk->index].columns;
	size_t i = 0;

	for (; columns[i + 1]; i++)
		buffer_printf(sql, " AND (j.%s>%ju OR j.%s=%ju", columns[i],
			      (uintmax_t)walk->last[i], columns[i], (uintmax_t)walk->last[i]);
	buffer_printf(sql, " AND j.%s>%ju", columns[i], (uintmax_t)walk->last[i]);
	buffer_add_repeated(sql, ")", i);
}

static void add_query(const struct walk *walk, const struct cluster *cluster, struct buffer *sql)
{
	buffer_add(sql, "SELECT ");
	add_columns(walk, sql);
	if (walk->test.length)
		buffer_printf(sql, ",IF(%.*s,j.job_db_inx,NULL)", (int)walk->test.length,
			      walk->test.bytes);
	else if (indexes[walk->index].key)
		buffer_printf(sql, ",%s", indexes[walk->index].key);
	buffer_printf(sql, " FROM %s j ", cluster->job_table);
	if (indexes[walk->index].name)
		buffer_printf(sql, "FORCE INDEX(%s) ", indexes[walk->index].name);
	buffer_add(sql, "WHERE ");
	buffer_add_bytes(sql, walk->range.bytes, walk->range.length);
	if (walk->begun)
		add_after_last(walk, sql);
	buffer_add(sql, " ORDER BY ");
	add_columns(walk, sql);
}

/* Returns how many cells that took. */
static size_t note_place(struct walk *walk, const char *const *cells)
{
	size_t count = 0;

	for (; indexes[walk->index].columns[count]; count++)
		walk->last[count] = sql_number(cells[count]);
	walk->begun = true;
	return count;
}

struct reading {
	struct walk *walk;
	struct numbers *keys;
	struct numbers unfinished;
	size_t entries;
};

static void read_entry(void *context, const char *const *cells)
{
	struct reading *const reading = context;
	struct walk *const walk = reading->walk;
	const struct index *const index = &indexes[walk->index];
	const size_t columns = note_place(walk, cells);
	const bool key_follows = index->key || walk->test.length;
	const uint64_t key = key_follows ? sql_number(cells[columns]) : walk->last[columns - 1];

	reading->entries++;
	if (!key || numbers_contain(&walk->unfinished, key))
		return;
	numbers_add(reading->keys, key);
	if (index->end_column != NO_END_COLUMN && !walk->last[index->end_column])
		numbers_add(&reading->unfinished, key);
}

bool walk_read_keys(struct walk *walk, struct db *db, const struct cluster *cluster, size_t count,
		    struct numbers *keys)
{
	const size_t most = walk->test.length ? MILESTONES_AT_ONCE : ENTRIES_AT_ONCE;
	const size_t at_once = count < most ? count : most;
	bool read = true;

	for (keys->count = 0; read && !walk->finished && keys->count < count;) {
		struct reading reading = {.walk = walk, .keys = keys};
		add_query(walk, cluster, &db->sql);
		buffer_printf(&db->sql, " LIMIT %zu", at_once);
		read = db_query(db, read_entry, &reading);
		walk->finished = reading.entries < at_once;
		numbers_merge(&walk->unfinished, &reading.unfinished);
		numbers_free(&reading.unfinished);
	}
	numbers_sort(keys);
	return read;
}

static void read_place(void *context, const char *const *cells)
{
	struct walk *const walk = context;

	note_place(walk, cells);
	walk->finished = false;
}

bool walk_skip(struct walk *walk, struct db *db, const struct cluster *cluster, size_t count)
{
	if (walk->finished)
		return true;
	add_query(walk, cluster, &db->sql);
	buffer_printf(&db->sql, " LIMIT 1 OFFSET %zu", count - 1);
	walk->finished = true;
	return db_query(db, read_place, walk);
}

void walk_become_scan(struct walk *walk, const char *condition)
{
	buffer_printf(&walk->test, "%s AND %s", condition, buffer_text(&walk->range));
	if (walk->begun)
		add_after_last(walk, &walk->test);
	walk->range.length = 0;
	buffer_printf(&walk->range, "(j.job_db_inx%%%d=0 OR %s)", MILESTONE_ONE_IN,
		      buffer_text(&walk->test));
	walk->index = WALK_BY_KEY;
	walk->last[0] = 0;
	walk->begun = true;
}

void walk_free(struct walk *walk)
{
	buffer_free(&walk->range);
	buffer_free(&walk->test);
	numbers_free(&walk->unfinished);
	*walk = (struct walk){0};
}
