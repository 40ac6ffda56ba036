#include "reader/database/walk.h"

#include "reader/database/sql.h"

enum { ENTRIES_AT_ONCE = 16384, NO_END_COLUMN = -1 };

/* InnoDB ends every index with the primary key, which makes each entry unique if nothing else does.
 */
static const struct index {
	const char *name;
	const char *columns[WALK_COLUMN_LIMIT + 1];
	int end_column;
} indexes[] = {
	[WALK_BY_END] = {"rollup2", {"time_end", "time_eligible", "job_db_inx"}, 0},
	[WALK_BY_USER] = {"sacct_def2", {"id_user", "time_end", "time_eligible", "job_db_inx"}, 1},
	[WALK_BY_ASSOCIATION] = {"association", {"id_assoc", "job_db_inx"}, NO_END_COLUMN},
	/* Slurm leaves the name of this index to the server. */
	[WALK_BY_ID] = {NULL, {"id_job", "time_submit"}, NO_END_COLUMN},
	[WALK_BY_ARRAY] = {"array_job", {"id_array_job", "job_db_inx"}, NO_END_COLUMN},
	[WALK_BY_HET_JOB] = {"het_job", {"het_job_id", "job_db_inx"}, NO_END_COLUMN},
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
	buffer_add(sql, walk->index == WALK_BY_ID ? ",j.job_db_inx" : "");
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
	size_t column = 0;

	for (; index->columns[column]; column++)
		walk->last[column] = sql_number(cells[column]);
	const uint64_t key =
		walk->index == WALK_BY_ID ? sql_number(cells[column]) : walk->last[column - 1];

	walk->begun = true;
	reading->entries++;
	if (numbers_contain(&walk->unfinished, key))
		return;
	numbers_add(reading->keys, key);
	if (index->end_column != NO_END_COLUMN && !walk->last[index->end_column])
		numbers_add(&reading->unfinished, key);
}

bool walk_read_keys(struct walk *walk, struct db *db, const struct cluster *cluster, size_t count,
		    struct numbers *keys)
{
	const size_t at_once = count < ENTRIES_AT_ONCE ? count : ENTRIES_AT_ONCE;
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

bool walk_is_longer_than(const struct walk *walk, struct db *db, const struct cluster *cluster,
			 size_t count, bool *longer)
{
	add_query(walk, cluster, &db->sql);
	return sql_has_more_rows(db, count, longer);
}

void walk_free(struct walk *walk)
{
	buffer_free(&walk->range);
	numbers_free(&walk->unfinished);
	*walk = (struct walk){0};
}
