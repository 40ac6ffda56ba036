/*
 * Reading a range of the primary key costs the server under half as much as looking each key up,
 * so rows are read by range wherever at least half of the range is wanted.
 */
#include "reader/database/page.h"

#include <stdlib.h>

#include "reader/database/rows.h"
#include "reader/database/sql.h"
#include "select/runs.h"

/* Beyond this many visible associations, checking rows here costs less than sending the list. */
enum { VISIBLE_LIST_LIMIT = 2000 };
/* Fewer keys are not worth the query that tells whether they lie close together. */
enum { MIN_KEYS_FOR_RANGE = 100 };

/* For so few ids, a join for their owners' names costs less than a query of its own. */
enum { MOST_IDS_FOR_JOIN = 4 };

/* Which rows to read. */
struct job_query {
	uint32_t needs;
	struct buffer where;
	const char *order;
	/* 0 for none. */
	size_t row_limit;
	/* If not null, rows with other keys are passed over. */
	const struct numbers *keys;
	bool few;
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
	int owner_place;
};

static struct row_shape shape_for(struct page *page, const struct fetch *fetch)
{
	return (struct row_shape){.catalog = fetch->catalog,
				  .cluster = fetch->cluster,
				  .arena = &page->arena,
				  .now = fetch->now};
}

static void read_job(void *context, const char *const *cells)
{
	struct job_reading *const reading = context;
	const struct cluster *const cluster = reading->shape.cluster;
	const uint64_t association = rows_association(&reading->shape, cells);

	reading->query->rows++;
	if (cluster->restricted && !numbers_contain(&cluster->visible, association))
		return;
	if (reading->query->keys && !numbers_contain(reading->query->keys, rows_key(cells)))
		return;
	rows_read_job(&reading->shape, cells, LIST_ADD(&reading->page->jobs));
	numbers_add(&reading->associations, association);
	if (reading->joins_owners)
		catalog_add_association(reading->fetch->catalog, reading->fetch->cluster,
					association, cells + reading->owner_place);
}

static void add_job_query(struct buffer *sql, struct job_reading *reading)
{
	const struct job_query *const query = reading->query;
	const struct cluster *const cluster = reading->shape.cluster;

	buffer_add(sql, "SELECT ");
	reading->owner_place = rows_add_columns(sql, JOB_TABLE, query->needs, &reading->shape);
	buffer_printf(sql, "%s FROM %s j ", reading->joins_owners ? ",a.`user`,a.acct" : "",
		      cluster->job_table);
	if (reading->joins_owners)
		buffer_printf(sql, "LEFT JOIN %s a ON a.id_assoc=j.id_assoc ",
			      cluster->association_table);
	buffer_add_bytes(sql, query->where.bytes, query->where.length);
	/* The sum keeps the server from preferring that column's index. */
	if (cluster->restricted && cluster->visible.count <= VISIBLE_LIST_LIMIT) {
		buffer_add(sql, " AND ");
		sql_add_in(sql, "j.id_assoc+0", &cluster->visible);
	}
	if (query->order)
		buffer_printf(sql, " ORDER BY %s", query->order);
	if (query->row_limit)
		buffer_printf(sql, " LIMIT %zu", query->row_limit);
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

/* Frees the query's `where`. */
static bool load_jobs(struct page *page, const struct fetch *fetch, struct job_query *query)
{
	const bool names_owners = query->needs & (NEED_USER | NEED_ACCOUNT);
	struct job_reading reading = {.fetch = fetch,
				      .query = query,
				      .shape = shape_for(page, fetch),
				      .page = page,
				      .joins_owners = query->few && names_owners};
	bool loaded;

	do {
		add_job_query(&fetch->db->sql, &reading);
		loaded = db_query(fetch->db, read_job, &reading);
	} while (!loaded && rows_drop_missing_column(fetch->cluster, fetch->db));
	if (loaded && names_owners)
		loaded = name_owners(&reading, fetch);
	numbers_free(&reading.associations);
	buffer_free(&query->where);
	return loaded;
}

bool page_load_ids(struct page *page, const struct fetch *fetch, uint32_t needs,
		   const struct numbers *ids, bool *too_many)
{
	struct job_query query = {.needs = needs,
				  .row_limit = too_many ? ids->count + PAGE_JOBS : 0,
				  .few = ids->count <= MOST_IDS_FOR_JOIN};

	if (!ids->count)
		return true;
	buffer_add(&query.where, "WHERE ");
	sql_add_in(&query.where, "j.id_job", ids);
	const bool loaded = load_jobs(page, fetch, &query);

	if (too_many)
		*too_many = query.rows == query.row_limit;
	return loaded;
}

bool page_load_runs(struct page *page, const struct fetch *fetch, uint32_t id, uint64_t from,
		    size_t count)
{
	struct job_query query = {.needs = fetch->selection->terms.needs | NEED_RUN,
				  .order = "j.id_job,j.time_submit",
				  .row_limit = count};

	/* Given the id with =, MariaDB may start from its first row, whatever the time. */
	buffer_printf(&query.where, "WHERE j.id_job>=%u AND j.id_job<=%u AND j.time_submit>=%ju",
		      id, id, (uintmax_t)from);
	return load_jobs(page, fetch, &query);
}

static void add_range(struct buffer *sql, const char *alias, uint64_t first, uint64_t last)
{
	buffer_printf(sql, "FORCE INDEX(PRIMARY) WHERE %s.job_db_inx BETWEEN %ju AND %ju", alias,
		      (uintmax_t)first, (uintmax_t)last);
}

static void note_row(void *found, const char *const *cells)
{
	(void)cells;
	*(bool *)found = true;
}

/* Whether the table has more than `rows` rows among the first `count` keys. */
static bool span_exceeds(const struct numbers *keys, size_t count, size_t rows,
			 const struct fetch *fetch, bool *exceeds)
{
	buffer_printf(&fetch->db->sql, "SELECT 1 FROM %s j ", fetch->cluster->job_table);
	add_range(&fetch->db->sql, "j", keys->items[0], keys->items[count - 1]);
	buffer_printf(&fetch->db->sql, " LIMIT 1 OFFSET %zu", rows);
	*exceeds = false;
	return db_query(fetch->db, note_row, exceeds);
}

/*
 * Before 24.11 keys count up by one, so their difference tells. SLUIDs must be counted, but a
 * sample settles it for keys that are far apart.
 */
static bool are_sparse(const struct numbers *keys, const struct fetch *fetch, bool *sparse)
{
	*sparse = keys->items[keys->count - 1] - keys->items[0] > 2 * keys->count;
	if (!*sparse || keys->count < MIN_KEYS_FOR_RANGE)
		return true;
	if (!span_exceeds(keys, MIN_KEYS_FOR_RANGE, 4 * (size_t)MIN_KEYS_FOR_RANGE, fetch, sparse))
		return false;
	return *sparse || span_exceeds(keys, keys->count, 2 * keys->count, fetch, sparse);
}

/* Unless the keys are sparse, this also takes in the rows between them. */
static void add_keys(struct buffer *sql, const struct numbers *keys, bool sparse,
		     const char *condition)
{
	if (sparse) {
		buffer_add(sql, "FORCE INDEX(PRIMARY) WHERE ");
		sql_add_in(sql, "j.job_db_inx", keys);
	} else {
		add_range(sql, "j", keys->items[0], keys->items[keys->count - 1]);
	}
	buffer_printf(sql, "%s%s", *condition ? " AND " : "", condition);
}

bool page_sift_keys(const struct fetch *fetch, const struct numbers *keys, const char *condition,
		    struct numbers *passed)
{
	struct numbers found = {0};
	bool sparse;

	if (!are_sparse(keys, fetch, &sparse))
		return false;
	buffer_printf(&fetch->db->sql, "SELECT j.job_db_inx FROM %s j ", fetch->cluster->job_table);
	add_keys(&fetch->db->sql, keys, sparse, condition);
	const bool read = db_query(fetch->db, sql_read_number, &found);

	numbers_sort(&found);
	for (size_t i = 0; i < found.count; i++)
		if (numbers_contain(keys, found.items[i]))
			numbers_add(passed, found.items[i]);
	numbers_free(&found);
	return read;
}

bool page_load_keys(struct page *page, const struct fetch *fetch, uint32_t needs,
		    const struct numbers *keys, const char *condition)
{
	struct job_query query = {.needs = needs};
	bool sparse;

	if (!keys->count)
		return true;
	if (!are_sparse(keys, fetch, &sparse))
		return false;
	add_keys(&query.where, keys, sparse, condition);
	query.keys = sparse ? NULL : keys;
	const bool loaded = load_jobs(page, fetch, &query);
	if (!sparse && keys->count >= MIN_KEYS_FOR_RANGE &&
	    page->jobs.count > keys->count * 3 / 4) {
		page->dense_first = keys->items[0];
		page->dense_last = keys->items[keys->count - 1];
	}
	return loaded;
}

/* A job of the page. Its steps are noted by index, as their array moves while it grows. */
struct owner {
	uint64_t key;
	struct job *job;
	size_t first_step;
};

struct step_reading {
	struct row_shape shape;
	struct page *page;
	uint32_t needs;
	/* Sorted by key. */
	struct owner *owners;
	struct owner *current;
	size_t rows;
	/* 0 for none. */
	size_t row_limit;
	/* Needs beyond the selection's that the figures of these steps turn out to depend on. */
	uint32_t implied_needs;
};

static int compare_owners(const void *a, const void *b)
{
	return COMPARE(((const struct owner *)a)->key, ((const struct owner *)b)->key);
}

/* Such steps are rare, so fetching their page again costs less than fetching more for all. */
static uint32_t needs_implied_by(const struct step *step, uint32_t needs)
{
	uint32_t implied = step_may_have_lost_cpu(step) ? NEED_LAYOUT : 0;

	/* Without a total, memory is the mean times the tasks, which the layout may have to give.
	 */
	if ((needs & NEED_MEMORY) && known(step->memory.most) && !known(step->memory.total))
		implied |= (uint32_t)((needs & NEED_DETAIL ? 0 : NEED_MEAN) |
				      (known(step->tasks) ? 0 : NEED_LAYOUT));
	return implied;
}

/* The steps of a job come together. A range also brings those of jobs that are not the page's. */
static void read_step(void *context, const char *const *cells)
{
	struct step_reading *const reading = context;
	struct page *const page = reading->page;
	const struct owner wanted = {.key = rows_key(cells)};

	reading->rows++;
	if (!reading->current || reading->current->key != wanted.key) {
		reading->current = bsearch(&wanted, reading->owners, page->jobs.count,
					   sizeof wanted, compare_owners);
		if (!reading->current)
			return;
		reading->current->first_step = page->steps.count;
		reading->current->job->step_count = 0;
	}
	struct job *const job = reading->current->job;
	const bool plain = job->step_count < PLAIN_STEPS;
	struct step *const step = plain ? LIST_ADD(&page->steps) : job_add_step(job, &page->arena);

	rows_read_step(&reading->shape, cells, step);
	reading->implied_needs |= needs_implied_by(step, reading->needs);
	if (plain)
		job->step_count++;
	else
		job_pack_full_batch(job, &page->arena);
}

/* The steps of the jobs with these keys, or with none, of the page's dense range. */
static enum fetched query_steps(struct step_reading *reading, const struct fetch *fetch,
				const struct numbers *keys)
{
	struct buffer *const sql = &fetch->db->sql;

	if (fetch->cluster->lacks_step_lines)
		reading->needs &= ~(uint32_t)NEED_SCRIPT;
	buffer_add(sql, "SELECT ");
	rows_add_columns(sql, STEP_TABLE, reading->needs, &reading->shape);
	buffer_printf(sql, " FROM %s s ", fetch->cluster->step_table);
	if (keys) {
		buffer_add(sql, "FORCE INDEX(PRIMARY) WHERE ");
		sql_add_in(sql, "s.job_db_inx", keys);
	} else {
		add_range(sql, "s", reading->page->dense_first, reading->page->dense_last);
	}
	buffer_add(sql, " ORDER BY s.job_db_inx,s.id_step,s.step_het_comp");
	if (reading->row_limit)
		buffer_printf(sql, " LIMIT %zu", reading->row_limit + 1 - reading->rows);
	if (!db_query(fetch->db, read_step, reading))
		return FETCH_FAILED;
	return reading->row_limit && reading->rows > reading->row_limit ? FETCH_TOO_MANY_STEPS
									: FETCH_DONE;
}

static enum fetched query_all_steps(struct step_reading *reading, const struct fetch *fetch)
{
	const struct page *const page = reading->page;
	enum fetched result = page->dense_last ? query_steps(reading, fetch, NULL) : FETCH_DONE;
	struct numbers others = {0};

	for (size_t i = 0; i < page->jobs.count; i++) {
		const struct owner *const owner = &reading->owners[i];
		if (owner->job->started &&
		    (owner->key < page->dense_first || owner->key > page->dense_last))
			numbers_add(&others, owner->key);
	}
	if (result == FETCH_DONE && others.count)
		result = query_steps(reading, fetch, &others);
	numbers_free(&others);
	return result;
}

static enum fetched load_steps(struct page *page, const struct fetch *fetch, uint32_t needs,
			       uint32_t *implied_needs)
{
	struct job *const jobs = page->jobs.items;
	const size_t count = page->jobs.count;
	const bool one_job = fetch->page_size == 1 || jobs[0].id == jobs[count - 1].id;
	struct step_reading reading = {.shape = shape_for(page, fetch),
				       .page = page,
				       .needs = needs,
				       .owners = alloc_zeroed(count, sizeof *reading.owners),
				       .row_limit = one_job ? 0 : PAGE_STEPS};

	page->steps.count = 0;
	for (size_t i = 0; i < count; i++) {
		reading.owners[i] = (struct owner){.key = jobs[i].key, .job = &jobs[i]};
		jobs[i].step_count = jobs[i].step_room = 0;
	}
	qsort(reading.owners, count, sizeof *reading.owners, compare_owners);
	enum fetched result = query_all_steps(&reading, fetch);
	if (result == FETCH_FAILED && (reading.needs & NEED_SCRIPT) &&
	    (fetch->db->failure == DB_NOT_GRANTED || fetch->db->failure == DB_NO_SUCH_COLUMN)) {
		fetch->cluster->lacks_step_lines = true;
		result = query_all_steps(&reading, fetch);
	}
	for (size_t i = 0; i < count; i++)
		if (reading.owners[i].job->step_count)
			reading.owners[i].job->steps =
				page->steps.items + reading.owners[i].first_step;
	*implied_needs = reading.implied_needs;
	free(reading.owners);
	return result;
}

static int compare_rows(const void *left, const void *right)
{
	const struct job *const a = left;
	const struct job *const b = right;

	return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->submit, b->submit);
}

static void choose_runs(struct page *page, const struct selection *selection)
{
	struct job *const jobs = page->jobs.items;
	size_t kept = 0;

	for (size_t first = 0, end = 0; first < page->jobs.count; first = end) {
		while (end < page->jobs.count && jobs[end].id == jobs[first].id)
			end++;
		const size_t chosen =
			runs_choose(jobs + first, end - first, selection, &page->arena);
		if (kept != first)
			memmove(jobs + kept, jobs + first, chosen * sizeof *jobs);
		kept += chosen;
	}
	page->jobs.count = kept;
}

enum fetched page_finish(struct page *page, struct fetch *fetch)
{
	const uint32_t needs = fetch->selection->terms.needs;
	enum fetched result = FETCH_DONE;
	uint32_t implied = 0;

	if (!page->jobs.count)
		return FETCH_DONE;
	qsort(page->jobs.items, page->jobs.count, sizeof *page->jobs.items, compare_rows);
	if (needs & NEED_STEPS)
		result = load_steps(page, fetch, needs, &implied);
	if (result == FETCH_DONE && (implied & ~needs))
		result = load_steps(page, fetch, needs | implied, &implied);
	if (result == FETCH_TOO_MANY_STEPS) {
		const size_t tried =
			fetch->page_size < page->jobs.count ? fetch->page_size : page->jobs.count;
		fetch->page_size = (tried + 3) / 4;
		page_clear(page);
	} else if (result == FETCH_DONE) {
		if (page->steps.count < PAGE_STEPS / 3)
			fetch->page_size =
				fetch->page_size < PAGE_JOBS / 2 ? fetch->page_size * 2 : PAGE_JOBS;
		choose_runs(page, fetch->selection);
	}
	return result;
}

void page_keep_keys(struct page *page, const struct numbers *keys)
{
	struct job *const jobs = page->jobs.items;
	size_t kept = 0;

	for (size_t i = 0; i < page->jobs.count; i++)
		if (numbers_contain(keys, jobs[i].key) && kept++ != i)
			jobs[kept - 1] = jobs[i];
	page->jobs.count = kept;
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
