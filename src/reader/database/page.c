#include "reader/database/page.h"

#include <stdio.h>
#include <stdlib.h>

#include "reader/database/sql.h"

/* Beyond this many visible associations, checking rows here costs less than sending the list. */
enum { VISIBLE_LIST_LIMIT = 2000 };

/* For so few rows, a join for their owners costs less than a query of its own. */
enum { MOST_ROWS_FOR_JOIN = 50 };

/* Which rows to read. */
struct job_query {
	uint32_t needs;
	/* Either of these two. */
	struct key_list list;
	const char *search;
	bool by_primary_key;
	/* These two may be null. */
	const char *condition;
	const char *order;
	/* 0 for none. */
	size_t row_limit;
	bool few;
	/* If not null, the ids that have other rows are added here. */
	struct numbers *repeats;
	/* How many the server sent. */
	size_t rows;
};

struct job_reading {
	const struct fetch *fetch;
	struct job_query *query;
	struct row_shape shape;
	struct page *page;
	/* The association of each job read. */
	struct numbers associations;
	bool joins_owners;
	/* Where the cells that follow the job's own begin. */
	int extra_place;
};

struct row_shape page_row_shape(struct page *page, const struct fetch *fetch)
{
	return (struct row_shape){.catalog = fetch->catalog,
				  .cluster = fetch->cluster,
				  .arena = &page->arena,
				  .now = fetch->now};
}

static void read_job(void *context, const char *const *cells)
{
	struct job_reading *const reading = context;
	struct job_query *const query = reading->query;
	const struct cluster *const cluster = reading->shape.cluster;
	const uint64_t association = rows_association(&reading->shape, cells);

	query->rows++;
	if (query->repeats)
		sql_read_number(query->repeats,
				cells + reading->extra_place + (reading->joins_owners ? 2 : 0));
	if (cluster->restricted && !numbers_contain(&cluster->visible, association))
		return;
	if (query->by_primary_key && query->list.as_range &&
	    !numbers_contain(query->list.keys, rows_key(cells)))
		return;
	rows_read_job(&reading->shape, cells, LIST_ADD(&reading->page->jobs));
	numbers_add(&reading->associations, association);
	if (reading->joins_owners)
		catalog_add_association(reading->fetch->catalog, reading->fetch->cluster,
					association, cells + reading->extra_place);
}

static void begin_query(struct buffer *sql, struct job_reading *reading)
{
	const struct job_query *const query = reading->query;
	const struct cluster *const cluster = reading->shape.cluster;

	buffer_add(sql, "SELECT ");
	reading->extra_place = rows_add_columns(sql, JOB_TABLE, query->needs, &reading->shape);
	buffer_add(sql, reading->joins_owners ? ",a.`user`,a.acct" : "");
	buffer_add(sql, query->repeats ? ",o.id_job" : "");
	buffer_add(sql, " FROM ");
	if (query->search)
		buffer_printf(sql, "(%s) searched STRAIGHT_JOIN ", query->search);
	buffer_printf(sql, "%s j %s", cluster->job_table,
		      query->by_primary_key ? "FORCE INDEX(PRIMARY) " : "");
	if (reading->joins_owners)
		buffer_printf(sql, "LEFT JOIN %s a ON a.id_assoc=j.id_assoc ",
			      cluster->association_table);
	if (query->repeats)
		buffer_printf(
			sql,
			"LEFT JOIN %s o ON o.id_job=j.id_job AND o.time_submit<>j.time_submit ",
			cluster->job_table);
	buffer_add(sql, query->search ? "WHERE j.job_db_inx=searched.job_db_inx" : "WHERE ");
}

static bool query_jobs(struct job_reading *reading)
{
	const struct job_query *const query = reading->query;
	const struct cluster *const cluster = reading->shape.cluster;
	struct db *const db = reading->fetch->db;
	struct buffer rest = {0};

	begin_query(&db->sql, reading);
	if (query->condition && *query->condition)
		buffer_printf(&rest, " AND %s", query->condition);
	/* The sum keeps the server from preferring that column's index. */
	if (cluster->restricted && cluster->visible.count <= VISIBLE_LIST_LIMIT) {
		buffer_add(&rest, " AND ");
		sql_add_in(&rest, "j.id_assoc+0", &cluster->visible);
	}
	if (query->order)
		buffer_printf(&rest, " ORDER BY %s", query->order);
	if (query->row_limit)
		buffer_printf(&rest, " LIMIT %zu", query->row_limit);
	if (query->search)
		buffer_add(&db->sql, buffer_text(&rest));
	const bool read =
		query->search ? db_query(db, read_job, reading)
			      : keys_query(db, query->list, buffer_text(&rest), read_job, reading);

	buffer_free(&rest);
	return read;
}

static bool name_owners(const struct job_reading *reading, const struct fetch *fetch)
{
	const struct numbers *const ids = &reading->associations;
	struct page *const page = reading->page;

	if (!catalog_load_associations(fetch->catalog, fetch->cluster, fetch->db, ids))
		return false;
	for (size_t i = 0; i < ids->count; i++) {
		struct job *const job = &page->jobs.items[page->jobs.count - ids->count + i];
		const struct association *const owner =
			catalog_association(fetch->cluster, ids->items[i]);
		job->user = owner->user;
		job->account = owner->account ? owner->account : job->account;
	}
	return true;
}

static bool load_jobs(struct page *page, const struct fetch *fetch, struct job_query *query)
{
	const bool names_owners = query->needs & (NEED_USER | NEED_ACCOUNT);
	struct job_reading reading = {.fetch = fetch,
				      .query = query,
				      .shape = page_row_shape(page, fetch),
				      .page = page,
				      .joins_owners = query->few && names_owners};
	bool loaded;

	do
		loaded = query_jobs(&reading);
	while (!loaded && rows_drop_missing_column(fetch->cluster, fetch->db));
	if (loaded && names_owners)
		loaded = name_owners(&reading, fetch);
	numbers_free(&reading.associations);

	return loaded;
}

bool page_load_ids(struct page *page, const struct fetch *fetch, uint32_t needs,
		   const struct numbers *ids, bool *too_many)
{
	struct job_query query = {.needs = needs,
				  .list = {"j.id_job", ids, false},
				  .row_limit = too_many ? ids->count + PAGE_JOBS : 0,
				  .few = ids->count <= MOST_ROWS_FOR_JOIN};

	if (!ids->count)
		return true;

	const bool loaded = load_jobs(page, fetch, &query);

	if (too_many)
		*too_many = query.rows >= query.row_limit;
	return loaded;
}

bool page_load_runs(struct page *page, const struct fetch *fetch, uint32_t id, uint64_t from,
		    size_t count)
{
	const struct numbers ids = {.items = (uint64_t[]){id}, .count = 1};
	char condition[sizeof "j.time_submit>=18446744073709551615"];
	struct job_query query = {.needs = fetch->selection->terms.needs | NEED_RUN,
				  .list = {"j.id_job", &ids, true},
				  .condition = condition,
				  .order = "j.id_job,j.time_submit",
				  .row_limit = count};

	snprintf(condition, sizeof condition, "j.time_submit>=%ju", (uintmax_t)from);
	return load_jobs(page, fetch, &query);
}

bool page_load_found(struct page *page, const struct fetch *fetch, const char *search)
{
	struct job_query query = {.needs = fetch->selection->terms.needs | NEED_RUN,
				  .search = search,
				  .by_primary_key = true};

	return load_jobs(page, fetch, &query);
}

bool page_load_list(struct page *page, const struct fetch *fetch, uint32_t needs,
		    struct key_list list, const char *condition, struct numbers *repeats)
{
	const struct numbers *const keys = list.keys;
	struct job_query query = {.needs = needs,
				  .list = list,
				  .by_primary_key = true,
				  .condition = condition,
				  .row_limit = repeats ? keys->count + FEW_RUNS : 0,
				  .few = repeats && keys->count <= MOST_ROWS_FOR_JOIN,
				  .repeats = repeats};
	const bool loaded = load_jobs(page, fetch, &query);

	if (list.as_range && page->jobs.count > keys->count * 3 / 4) {
		page->dense_first = keys->items[0];
		page->dense_last = keys->items[keys->count - 1];
	}
	return loaded;
}

bool page_load_keys(struct page *page, const struct fetch *fetch, uint32_t needs,
		    const struct numbers *keys, const char *condition)
{
	struct key_list list;

	return !keys->count || (keys_of_jobs(fetch->db, fetch->cluster, keys, &list) &&
				page_load_list(page, fetch, needs, list, condition, NULL));
}

/* One of the two lists is null. */
static void keep_rows(struct page *page, const struct numbers *keys,
		      const struct numbers *unwanted_ids)
{
	struct job *const rows = page->jobs.items;
	size_t kept = 0;

	for (size_t i = 0; i < page->jobs.count; i++)
		if ((keys ? numbers_contain(keys, rows[i].key)
			  : !numbers_contain(unwanted_ids, rows[i].id)) &&
		    kept++ != i)
			rows[kept - 1] = rows[i];
	page->jobs.count = kept;
}

void page_keep_keys(struct page *page, const struct numbers *keys)
{
	keep_rows(page, keys, NULL);
}

void page_drop_ids(struct page *page, const struct numbers *ids)
{
	keep_rows(page, NULL, ids);
}

void page_clear(struct page *page)
{
	page->jobs.count = page->steps.count = 0;
	page->dense_first = page->dense_last = 0;
	arena_reset(&page->arena);
}

void page_free(struct page *page)
{
	free(page->jobs.items);
	free(page->steps.items);
	arena_free(&page->arena);
	*page = (struct page){0};
}
