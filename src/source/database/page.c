#include "source/database/page.h"

#include <stdlib.h>

#include "slurm/runs.h"
#include "source/database/rows.h"
#include "source/database/sql.h"

/* Beyond this many visible associations, checking rows here costs less than sending the list. */
enum { VISIBLE_LIST_LIMIT = 2000 };

struct job_reading {
	struct row_shape shape;
	struct page *page;
	/* The association of each job read. */
	struct numbers associations;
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

	if (cluster->restricted && !numbers_contain(&cluster->visible, association))
		return;
	rows_read_job(&reading->shape, cells, LIST_ADD(&reading->page->jobs));
	numbers_add(&reading->associations, association);
}

static void add_job_query(struct buffer *sql, struct row_shape *shape, uint32_t needs,
			  const struct walk *walk, const char *condition)
{
	const struct cluster *const cluster = shape->cluster;

	buffer_add(sql, "SELECT ");
	rows_add_columns(sql, JOB_TABLE, needs, shape);
	buffer_add(sql, " FROM ");
	if (walk) {
		walk_add_table(walk, cluster, sql);
		buffer_add(sql, " WHERE ");
		walk_add_condition(walk, sql);
		buffer_printf(sql, "%s%s", *condition ? " AND " : "", condition);
	} else {
		buffer_printf(sql, "%s j WHERE %s", cluster->job_table, condition);
	}
	/* The sum keeps the server from preferring that column's index. */
	if (cluster->restricted && cluster->visible.count <= VISIBLE_LIST_LIMIT) {
		buffer_add(sql, " AND ");
		sql_add_in(sql, "j.id_assoc+0", &cluster->visible);
	}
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

bool page_load_jobs(struct page *page, const struct fetch *fetch, uint32_t needs,
		    const struct walk *walk, const char *condition)
{
	struct job_reading reading = {.shape = shape_for(page, fetch), .page = page};
	bool loaded;

	do {
		add_job_query(&fetch->db->sql, &reading.shape, needs, walk, condition);
		loaded = db_query(fetch->db, read_job, &reading);
	} while (!loaded && rows_drop_missing_column(fetch->cluster, fetch->db));
	if (loaded && (needs & (NEED_USER | NEED_ACCOUNT)))
		loaded = name_owners(&reading, fetch);
	numbers_free(&reading.associations);
	return loaded;
}

bool page_load_jobs_in(struct page *page, const struct fetch *fetch, uint32_t needs,
		       const char *column, const struct numbers *values)
{
	struct buffer condition = {0};

	if (!values->count)
		return true;
	sql_add_in(&condition, column, values);
	const bool loaded = page_load_jobs(page, fetch, needs, NULL, buffer_text(&condition));
	buffer_free(&condition);
	return loaded;
}

/* A job of the page, with where its steps start while their array may still move. */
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
	bool lacks_totals;
};

static int compare_owners(const void *a, const void *b)
{
	return COMPARE(((const struct owner *)a)->key, ((const struct owner *)b)->key);
}

/* Both queries order their rows so that the steps of a job come together. */
static void read_step(void *context, const char *const *cells)
{
	struct step_reading *const reading = context;
	struct page *const page = reading->page;
	const struct owner wanted = {.key = rows_step_key(cells)};

	reading->rows++;
	if (!reading->current || reading->current->key != wanted.key) {
		reading->current = bsearch(&wanted, reading->owners, page->jobs.count,
					   sizeof wanted, compare_owners);
		if (!reading->current)
			return;
		reading->current->first_step = page->steps.count;
		reading->current->job->step_count = 0;
	}
	struct step *const step = LIST_ADD(&page->steps);
	rows_read_step(&reading->shape, cells, step);
	reading->current->job->step_count++;
	reading->lacks_totals |= known(step->memory.most) && !known(step->memory.total);
}

static void begin_step_query(struct step_reading *reading, struct buffer *sql)
{
	buffer_add(sql, "SELECT ");
	rows_add_columns(sql, STEP_TABLE, reading->needs, &reading->shape);
	buffer_add(sql, " FROM ");
}

static enum fetched end_step_query(struct step_reading *reading, struct db *db)
{
	if (reading->row_limit)
		buffer_printf(&db->sql, " LIMIT %zu", reading->row_limit + 1 - reading->rows);
	if (!db_query(db, read_step, reading))
		return FETCH_FAILED;
	return reading->row_limit && reading->rows > reading->row_limit ? FETCH_TOO_MANY_STEPS
									: FETCH_DONE;
}

static enum fetched load_steps_along(struct step_reading *reading, const struct fetch *fetch,
				     const struct walk *walk)
{
	struct buffer *const sql = &fetch->db->sql;

	begin_step_query(reading, sql);
	walk_add_table(walk, fetch->cluster, sql);
	buffer_printf(
		sql, " STRAIGHT_JOIN %s s FORCE INDEX(PRIMARY) ON s.job_db_inx=j.job_db_inx WHERE ",
		fetch->cluster->step_table);
	walk_add_condition(walk, sql);
	walk_add_order(walk, sql);
	return end_step_query(reading, fetch->db);
}

static enum fetched load_remaining_steps(struct step_reading *reading, const struct fetch *fetch)
{
	struct buffer *const sql = &fetch->db->sql;
	struct numbers keys = {0};

	for (size_t i = 0; i < reading->page->jobs.count; i++)
		if (reading->owners[i].job->started && !reading->owners[i].job->step_count)
			numbers_add(&keys, reading->owners[i].key);
	if (!keys.count)
		return FETCH_DONE;
	begin_step_query(reading, sql);
	buffer_printf(sql, "%s s FORCE INDEX(PRIMARY) WHERE ", fetch->cluster->step_table);
	sql_add_in(sql, "s.job_db_inx", &keys);
	buffer_add(sql, " ORDER BY s.job_db_inx,s.id_step,s.step_het_comp");
	numbers_free(&keys);
	return end_step_query(reading, fetch->db);
}

static enum fetched load_steps(struct page *page, const struct fetch *fetch, uint32_t needs,
			       const struct walk *walk, bool *lacks_totals)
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
		jobs[i].step_count = 0;
	}
	qsort(reading.owners, count, sizeof *reading.owners, compare_owners);
	enum fetched result = walk ? load_steps_along(&reading, fetch, walk) : FETCH_DONE;
	if (result == FETCH_DONE)
		result = load_remaining_steps(&reading, fetch);
	for (size_t i = 0; i < count; i++)
		if (reading.owners[i].job->step_count)
			reading.owners[i].job->steps =
				page->steps.items + reading.owners[i].first_step;
	*lacks_totals = reading.lacks_totals;
	free(reading.owners);
	return result;
}

static int compare_rows(const void *left, const void *right)
{
	const struct job *const a = left;
	const struct job *const b = right;

	return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->submit, b->submit);
}

void page_sort_rows(struct page *page)
{
	struct job *const rows = page->jobs.items;

	for (size_t i = 1; i < page->jobs.count; i++) {
		if (compare_rows(&rows[i - 1], &rows[i]) > 0) {
			qsort(rows, page->jobs.count, sizeof *rows, compare_rows);
			return;
		}
	}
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

enum fetched page_finish(struct page *page, struct fetch *fetch, const struct walk *walk)
{
	const uint32_t needs = fetch->selection->terms.needs;
	enum fetched result = FETCH_DONE;
	bool lacks_totals = false;

	if (!page->jobs.count)
		return FETCH_DONE;
	page_sort_rows(page);
	if (needs & NEED_STEPS)
		result = load_steps(page, fetch, needs, walk, &lacks_totals);
	if (result == FETCH_DONE && lacks_totals && !(needs & NEED_DETAIL))
		result = load_steps(page, fetch, needs | NEED_MEAN, walk, &lacks_totals);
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

void page_clear(struct page *page)
{
	page->jobs.count = page->steps.count = 0;
	page->rough = false;
	arena_reset(&page->arena);
}

void page_free(struct page *page)
{
	free(page->jobs.items);
	free(page->steps.items);
	arena_free(&page->arena);
	*page = (struct page){0};
}
