#include "source/database/walk.h"

#include "source/database/sql.h"

/* InnoDB ends every index with the primary key, which makes each entry unique. */
static const struct index {
	const char *name;
	const char *columns[WALK_KEY_LIMIT + 1];
} indexes[] = {
	[WALK_BY_END] = {"rollup2", {"time_end", "time_eligible", "job_db_inx"}},
	[WALK_BY_USER] = {"sacct_def2", {"id_user", "time_end", "time_eligible", "job_db_inx"}},
	[WALK_BY_ASSOCIATION] = {"association", {"id_assoc", "job_db_inx"}},
	[WALK_BY_ARRAY] = {"array_job", {"id_array_job", "job_db_inx"}},
	[WALK_BY_HET_JOB] = {"het_job", {"het_job_id", "job_db_inx"}},
};

static void add_columns(const struct walk *walk, struct buffer *sql)
{
	const char *const *const columns = indexes[walk->index].columns;

	for (size_t i = 0; columns[i]; i++)
		buffer_printf(sql, "%sj.%s", i ? "," : "", columns[i]);
}

/* Spelt out, because the servers make no index range of a comparison between rows. */
static void add_bound(const struct walk *walk, const struct walk_key *key, const char *strict,
		      const char *last, struct buffer *sql)
{
	const char *const *const columns = indexes[walk->index].columns;

	for (size_t i = 0; i < key->length; i++) {
		const uintmax_t part = key->parts[i];
		if (i + 1 < key->length)
			buffer_printf(sql, " AND (j.%s%s%ju OR j.%s=%ju", columns[i], strict, part, columns[i], part);
		else
			buffer_printf(sql, " AND j.%s%s%ju", columns[i], last, part);
	}
	buffer_add_repeated(sql, ")", key->length ? key->length - 1 : 0);
}

void walk_add_table(const struct walk *walk, const struct cluster *cluster, struct buffer *sql)
{
	buffer_printf(sql, "%s j FORCE INDEX(%s)", cluster->job_table, indexes[walk->index].name);
}

void walk_add_condition(const struct walk *walk, struct buffer *sql)
{
	buffer_add_bytes(sql, walk->stretch.bytes, walk->stretch.length);
	add_bound(walk, &walk->from, ">", ">=", sql);
	add_bound(walk, &walk->to, "<", "<", sql);
}

void walk_add_order(const struct walk *walk, struct buffer *sql)
{
	buffer_add(sql, " ORDER BY ");
	add_columns(walk, sql);
}

/* The server tests the bounds on every row, so they take only as many columns as make progress. */
static void read_key(void *context, const char *const *cells)
{
	struct walk *const walk = context;
	const struct walk_key *const from = &walk->from;

	for (size_t i = 0; indexes[walk->index].columns[i]; i++) {
		walk->to.parts[walk->to.length++] = sql_number(cells[i]);
		if (from->length && (i == from->length || walk->to.parts[i] != from->parts[i]))
			break;
	}
}

bool walk_find_page(struct walk *walk, struct db *db, const struct cluster *cluster, size_t entries)
{
	walk->to.length = 0;
	buffer_add(&db->sql, "SELECT ");
	add_columns(walk, &db->sql);
	buffer_add(&db->sql, " FROM ");
	walk_add_table(walk, cluster, &db->sql);
	buffer_add(&db->sql, " WHERE ");
	walk_add_condition(walk, &db->sql);
	walk_add_order(walk, &db->sql);
	buffer_printf(&db->sql, " LIMIT 1 OFFSET %zu", entries);
	return db_query(db, read_key, walk);
}

void walk_advance(struct walk *walk)
{
	walk->from = walk->to;
	walk->finished = !walk->to.length;
}

void walk_free(struct walk *walk)
{
	buffer_free(&walk->stretch);
	*walk = (struct walk){0};
}
