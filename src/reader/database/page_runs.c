#include "reader/database/page_runs.h"

#include <stdlib.h>

#include "select/runs.h"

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

	if (++reading->rows > reading->row_limit)
		return;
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

static enum fetched query_steps(struct step_reading *reading, const struct fetch *fetch,
				const struct numbers *keys, bool as_range)
{
	struct buffer *const sql = &fetch->db->sql;
	struct buffer rest = {0};

	if (!keys->count)
		return FETCH_DONE;
	if (fetch->cluster->lacks_step_lines)
		reading->needs &= ~(uint32_t)NEED_SCRIPT;
	buffer_add(sql, "SELECT ");
	rows_add_columns(sql, STEP_TABLE, reading->needs, &reading->shape);
	buffer_printf(sql, " FROM %s s FORCE INDEX(PRIMARY) WHERE ", fetch->cluster->step_table);
	buffer_add(&rest, " ORDER BY s.job_db_inx,s.id_step,s.step_het_comp");
	if (reading->row_limit < SIZE_MAX)
		buffer_printf(&rest, " LIMIT %zu", reading->row_limit + 1 - reading->rows);
	const bool read = keys_query(fetch->db, (struct key_list){"s.job_db_inx", keys, as_range},
				     buffer_text(&rest), read_step, reading);

	buffer_free(&rest);
	if (!read)
		return FETCH_FAILED;
	return reading->rows > reading->row_limit ? FETCH_TOO_MANY_STEPS : FETCH_DONE;
}

static enum fetched query_all_steps(struct step_reading *reading, const struct fetch *fetch)
{
	const struct page *const page = reading->page;
	struct numbers dense = {0};
	struct numbers others = {0};

	for (size_t i = 0; i < page->jobs.count; i++) {
		const uint64_t key = reading->owners[i].key;

		if (reading->owners[i].job->started)
			numbers_add(key < page->dense_first || key > page->dense_last ? &others
										      : &dense,
				    key);
	}
	enum fetched result = query_steps(reading, fetch, &dense, true);

	if (result == FETCH_DONE)
		result = query_steps(reading, fetch, &others, false);
	numbers_free(&dense);
	numbers_free(&others);
	return result;
}

static enum fetched load_steps(struct page *page, const struct fetch *fetch, uint32_t needs,
			       uint32_t *implied_needs)
{
	struct job *const jobs = page->jobs.items;
	const size_t count = page->jobs.count;
	const bool one_job = fetch->page_size == 1 || jobs[0].id == jobs[count - 1].id;
	struct step_reading reading = {.shape = page_row_shape(page, fetch),
				       .page = page,
				       .needs = needs,
				       .owners = alloc_zeroed(count, sizeof *reading.owners),
				       .row_limit = one_job ? SIZE_MAX : PAGE_STEPS};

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

static enum fetched load_needed_steps(struct page *page, const struct fetch *fetch)
{
	const uint32_t needs = fetch->selection->terms.needs;
	uint32_t implied = 0;
	const enum fetched result = load_steps(page, fetch, needs, &implied);

	return result == FETCH_DONE && (implied & ~needs)
		       ? load_steps(page, fetch, needs | implied, &implied)
		       : result;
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

	if (!page->jobs.count)
		return FETCH_DONE;
	qsort(page->jobs.items, page->jobs.count, sizeof *page->jobs.items, compare_rows);
	if (needs & NEED_STEPS)
		result = load_needed_steps(page, fetch);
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
