#include "reader/database/keys.h"

#include "reader/database/sql.h"

/* For fewer, a second login would cost as much as it saves. */
enum { MIN_KEYS_FOR_HALVES = 500 };
/* Fewer keys are not worth a range, or the queries that count whether they lie close together. */
enum { MIN_KEYS_FOR_RANGE = 100, MIN_KEYS_FOR_COUNTING = 500, SAMPLED_KEYS = 100 };

/* Not BETWEEN, which for a single id lets MariaDB start at its first row whatever else is asked. */
static void add_condition(struct buffer *sql, struct key_list list, size_t first, size_t end)
{
	const struct numbers part = {.items = list.keys->items + first, .count = end - first};

	if (list.as_range)
		buffer_printf(sql, "%s>=%ju AND %s<=%ju", list.column, (uintmax_t)part.items[0],
			      list.column, (uintmax_t)part.items[part.count - 1]);
	else
		sql_add_in(sql, list.column, &part);
}

static void note_row(void *found, const char *const *cells)
{
	(void)cells;
	*(bool *)found = true;
}

/* Whether the table has more than `rows` rows among the first `count` keys. */
static bool span_exceeds(struct db *db, const struct cluster *cluster, const struct numbers *keys,
			 size_t count, size_t rows, bool *exceeds)
{
	buffer_printf(&db->sql, "SELECT 1 FROM %s FORCE INDEX(PRIMARY) WHERE ", cluster->job_table);
	add_condition(&db->sql, (struct key_list){"job_db_inx", keys, true}, 0, count);
	buffer_printf(&db->sql, " LIMIT 1 OFFSET %zu", rows);
	*exceeds = false;
	return db_query(db, note_row, exceeds);
}

/*
 * Reading a range costs the server under half as much as looking each key up, so it pays where
 * half of the range is wanted. Before 24.11 keys count up by one, so their difference tells.
 * SLUIDs must be counted, but a sample settles it for keys that are far apart.
 */
bool keys_of_jobs(struct db *db, const struct cluster *cluster, const struct numbers *keys,
		  struct key_list *list)
{
	const size_t count = keys->count;
	bool sparse =
		count < MIN_KEYS_FOR_RANGE || keys->items[count - 1] - keys->items[0] > 2 * count;
	bool read = true;

	if (sparse && count >= MIN_KEYS_FOR_COUNTING)
		read = span_exceeds(db, cluster, keys, SAMPLED_KEYS, 4 * (size_t)SAMPLED_KEYS,
				    &sparse) &&
		       (sparse || span_exceeds(db, cluster, keys, count, 2 * count, &sparse));
	*list = (struct key_list){"j.job_db_inx", keys, !sparse};
	return read;
}

bool keys_query(struct db *db, struct key_list list, const char *rest, db_row_reader *reader,
		void *context)
{
	const size_t count = list.keys->count;
	const size_t half = count < MIN_KEYS_FOR_HALVES ? count : count / 2;
	struct buffer second = {0};

	if (half < count) {
		buffer_add(&second, buffer_text(&db->sql));
		add_condition(&second, list, half, count);
		buffer_add(&second, rest);
	}
	add_condition(&db->sql, list, 0, half);
	buffer_add(&db->sql, rest);
	const bool read = db_query_pair(db, buffer_text(&second), reader, context);

	buffer_free(&second);
	return read;
}

bool keys_sift(struct db *db, const struct cluster *cluster, const struct numbers *keys,
	       const char *condition, struct numbers *passed)
{
	struct numbers found = {0};
	struct key_list list;

	if (!keys_of_jobs(db, cluster, keys, &list))
		return false;
	buffer_printf(&db->sql, "SELECT j.job_db_inx FROM %s j FORCE INDEX(PRIMARY) WHERE %s AND ",
		      cluster->job_table, condition);
	const bool read = keys_query(db, list, "", sql_read_number, &found);

	numbers_sort(&found);
	numbers_keep(&found, keys);
	numbers_merge(passed, &found);
	numbers_free(&found);
	return read;
}
