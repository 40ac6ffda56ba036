/*
 * Plain jobs take one query by id_job. An array's task numbers are in no index, so for arrays
 * the rows' keys are gathered and sorted first, and the jobs then fetched by key.
 */
#include "reader/database/named.h"

#include <stdlib.h>

#include "reader/database/page_runs.h"
#include "reader/database/rows.h"
#include "reader/database/sql.h"
#include "reader/database/walk.h"

enum { BATCH_NUMBERS = 500 };

/* The numbers that a batch of ids asks about, by the column that holds them. */
struct wanted {
	struct numbers ids;
	struct numbers arrays;
	struct numbers het_jobs;
	struct numbers sluids;
	/* All that is wanted of the arrays lies in this range of tasks. */
	uint32_t first_task;
	uint32_t last_task;
};

/* A SLUID is a batch by itself, since fetching by key would leave out its job's other segments. */
static void begin_batch(struct named_plan *plan, const struct job_ids *ids)
{
	size_t numbers = 0;

	plan->first_id = plan->end_id;
	plan->order.count = plan->fetched = 0;
	for (; plan->end_id < ids->count; plan->end_id++) {
		const struct job_id *const id = &ids->items[plan->end_id];
		if (plan->end_id == plan->first_id)
			continue;
		if (id->kind == ID_SLUID || id[-1].kind == ID_SLUID ||
		    (id->number != id[-1].number && ++numbers == BATCH_NUMBERS))
			break;
	}
}

static void want_tasks(struct wanted *wanted, uint64_t array, uint32_t first, uint32_t last)
{
	numbers_add(&wanted->arrays, array);
	wanted->first_task = first < wanted->first_task ? first : wanted->first_task;
	wanted->last_task = last > wanted->last_task ? last : wanted->last_task;
}

static void want_ids(struct wanted *wanted, const struct named_plan *plan,
		     const struct fetch *fetch)
{
	for (size_t i = plan->first_id; i < plan->end_id; i++) {
		const struct job_id *const id = &fetch->selection->ids.items[i];
		if (!selection_id_is_on(fetch->selection, id, fetch->cluster->name))
			continue;
		if (id->kind == ID_TASKS)
			want_tasks(wanted, id->number, id->members.first, id->members.last);
		else if (id->kind == ID_COMPONENT)
			numbers_add(&wanted->het_jobs, id->number);
		else
			numbers_add(id->kind == ID_SLUID ? &wanted->sluids : &wanted->ids,
				    id->number);
	}
}

/* An array or heterogeneous job has a member with its own id, unless that has been purged. */
static void want_families(struct wanted *wanted, const struct named_plan *plan,
			  const struct fetch *fetch, const struct page *page)
{
	struct numbers present = {0};
	struct numbers leaders = {0};

	for (size_t i = 0; i < page->jobs.count; i++) {
		const struct job *const job = &page->jobs.items[i];
		numbers_add(job->array_id == job->id || job->het_id == job->id ? &leaders
									       : &present,
			    job->id);
	}
	numbers_sort(&present);
	numbers_sort(&leaders);
	for (size_t i = plan->first_id; i < plan->end_id; i++) {
		const struct job_id *const id = &fetch->selection->ids.items[i];
		if (id->kind == ID_FAMILY &&
		    selection_id_is_on(fetch->selection, id, fetch->cluster->name) &&
		    (numbers_contain(&leaders, id->number) ||
		     !numbers_contain(&present, id->number))) {
			want_tasks(wanted, id->number, 0, NOT_A_MEMBER);
			numbers_add(&wanted->het_jobs, id->number);
		}
	}
	numbers_free(&present);
	numbers_free(&leaders);
}

/* A SLUID names one row, but its job's other segments are needed too. */
static bool load_sluid(struct named_plan *plan, const struct fetch *fetch, struct page *page,
		       const struct numbers *sluid)
{
	return page_load_keys(page, fetch, 0, sluid, "") &&
	       (!page->jobs.count ||
		many_runs_add_neighbours(&plan->counts, fetch, page, page->jobs.items->id));
}

/* The job's rank, unless an earlier or later batch delivers it. */
static uint32_t rank_in_batch(const struct named_plan *plan, const struct selection *selection,
			      const struct job *job)
{
	const uint32_t rank = selection_rank(selection, job);
	const struct job_id *const ids = selection->ids.items;

	return rank >= ids[plan->first_id].rank && rank <= ids[plan->end_id - 1].rank ? rank
										      : RANK_NONE;
}

static void order_rows(struct named_plan *plan, const struct fetch *fetch, struct page *page)
{
	for (size_t i = 0; i < page->jobs.count; i++) {
		const struct job *const job = &page->jobs.items[i];
		const uint32_t rank = rank_in_batch(plan, fetch->selection, job);
		if (rank != RANK_NONE)
			*LIST_ADD(&plan->order) = job_order_place(job, rank, 0, job->key);
	}
	page_clear(page);
}

static bool order_members(struct named_plan *plan, const struct fetch *fetch, struct page *page,
			  struct walk *walk, const char *condition)
{
	struct numbers keys = {0};
	bool loaded = true;

	while (loaded && !walk->finished) {
		loaded = walk_read_keys(walk, fetch->db, fetch->cluster, PAGE_JOBS, &keys) &&
			 page_load_keys(page, fetch, 0, &keys, condition);
		order_rows(plan, fetch, page);
	}
	numbers_free(&keys);
	walk_free(walk);
	return loaded;
}

/* For ids with more rows, or more steps, than a page holds. */
static bool order_ids(struct named_plan *plan, const struct fetch *fetch, struct page *page,
		      const struct numbers *ids)
{
	struct walk walk = {.index = WALK_BY_ID};

	page_clear(page);
	sql_add_in(&walk.range, "j.id_job", ids);
	return order_members(plan, fetch, page, &walk, "");
}

static bool order_families(struct named_plan *plan, const struct fetch *fetch, struct page *page,
			   struct wanted *wanted)
{
	struct walk arrays = {.index = WALK_BY_ARRAY, .finished = !wanted->arrays.count};
	struct walk het_jobs = {.index = WALK_BY_HET_JOB, .finished = !wanted->het_jobs.count};
	struct buffer tasks = {0};

	numbers_sort(&wanted->arrays);
	numbers_sort(&wanted->het_jobs);
	sql_add_in(&arrays.range, "j.id_array_job", &wanted->arrays);
	sql_add_in(&het_jobs.range, "j.het_job_id", &wanted->het_jobs);
	buffer_printf(&tasks, "(j.id_array_task BETWEEN %u AND %u OR j.id_array_task=%u)",
		      wanted->first_task, wanted->last_task, NOT_A_MEMBER);
	order_rows(plan, fetch, page);
	const bool loaded = order_members(plan, fetch, page, &arrays, buffer_text(&tasks)) &&
			    order_members(plan, fetch, page, &het_jobs, "");
	walk_free(&het_jobs);
	buffer_free(&tasks);
	job_order_sort(&plan->order, fetch->selection);
	return loaded;
}

static void put_in_order(const struct named_plan *plan, const struct fetch *fetch,
			 struct page *page)
{
	struct job *const unordered = page->jobs.items;
	struct job_order order = {0};

	for (size_t i = 0; i < page->jobs.count; i++) {
		const uint32_t rank = rank_in_batch(plan, fetch->selection, &unordered[i]);
		if (rank != RANK_NONE)
			*LIST_ADD(&order) = job_order_place(&unordered[i], rank, 0, i);
	}
	job_order_sort(&order, fetch->selection);
	page->jobs.items = alloc_zeroed(order.count, sizeof *unordered);
	page->jobs.count = page->jobs.capacity = order.count;
	for (size_t i = 0; i < order.count; i++)
		page->jobs.items[i] = unordered[order.items[i].handle];
	job_order_free(&order);
	free(unordered);
}

static bool load_batch(struct named_plan *plan, struct fetch *fetch, struct page *page,
		       struct wanted *wanted)
{
	const uint32_t needs = fetch->selection->terms.needs | NEED_RUN;
	bool too_many = false;

	want_ids(wanted, plan, fetch);
	if (!load_sluid(plan, fetch, page, &wanted->sluids) ||
	    !page_load_ids(page, fetch, needs, &wanted->ids, &too_many) ||
	    (too_many && !order_ids(plan, fetch, page, &wanted->ids)))
		return false;
	want_families(wanted, plan, fetch, page);
	if (too_many || wanted->arrays.count || wanted->het_jobs.count)
		return order_families(plan, fetch, page, wanted);

	const enum fetched result = page_finish(page, fetch);
	if (result == FETCH_TOO_MANY_STEPS)
		return order_ids(plan, fetch, page, &wanted->ids) &&
		       order_families(plan, fetch, page, wanted);
	put_in_order(plan, fetch, page);
	return result == FETCH_DONE;
}

static bool start_batch(struct named_plan *plan, struct fetch *fetch, struct page *page)
{
	struct wanted wanted = {.first_task = NOT_A_MEMBER};

	begin_batch(plan, &fetch->selection->ids);
	const bool loaded = load_batch(plan, fetch, page, &wanted);
	numbers_free(&wanted.ids);
	numbers_free(&wanted.arrays);
	numbers_free(&wanted.het_jobs);
	numbers_free(&wanted.sluids);
	return loaded;
}

/* Whether the places before and from `at` are of one id. */
static bool splits_id(const struct job_order *order, size_t at)
{
	return at > 0 && at < order->count && order->items[at - 1].id == order->items[at].id;
}

/* The rows of one id stay together, unless it has many. A row that was placed twice always does. */
static size_t end_of_page(const struct named_plan *plan, const struct fetch *fetch)
{
	const struct job_order *const order = &plan->order;
	const size_t full = plan->fetched + fetch->page_size;
	size_t end = full < order->count ? full : order->count;

	while (splits_id(order, end) &&
	       (end < full + FEW_RUNS || order->items[end].handle == order->items[end - 1].handle))
		end++;
	return end;
}

static bool add_split_runs(struct named_plan *plan, const struct fetch *fetch, struct page *page,
			   size_t end)
{
	const uint32_t first = plan->order.items[plan->fetched].id;
	const uint32_t last = plan->order.items[end - 1].id;
	const bool first_is_split = splits_id(&plan->order, plan->fetched);

	if (first_is_split && !many_runs_add_neighbours(&plan->counts, fetch, page, first))
		return false;
	return !splits_id(&plan->order, end) || (first_is_split && first == last) ||
	       many_runs_add_neighbours(&plan->counts, fetch, page, last);
}

static bool load_ordered(struct named_plan *plan, struct fetch *fetch, struct page *page)
{
	const uint32_t needs = fetch->selection->terms.needs | NEED_RUN;
	const size_t end = end_of_page(plan, fetch);
	struct numbers keys = {0};

	for (size_t i = plan->fetched; i < end; i++)
		numbers_add(&keys, plan->order.items[i].handle);
	numbers_sort(&keys);
	const bool loaded = page_load_keys(page, fetch, needs, &keys, "") &&
			    add_split_runs(plan, fetch, page, end);
	const enum fetched result = loaded ? page_finish(page, fetch) : FETCH_FAILED;
	if (result == FETCH_DONE) {
		page_keep_keys(page, &keys);
		put_in_order(plan, fetch, page);
		plan->fetched = end;
	}
	numbers_free(&keys);
	return result != FETCH_FAILED;
}

bool named_next_page(struct named_plan *plan, struct fetch *fetch, struct page *page)
{
	if (plan->fetched == plan->order.count && !start_batch(plan, fetch, page))
		return false;
	if (plan->fetched < plan->order.count && !load_ordered(plan, fetch, page))
		return false;
	plan->finished =
		plan->fetched == plan->order.count && plan->end_id == fetch->selection->ids.count;
	return true;
}

void named_free(struct named_plan *plan)
{
	job_order_free(&plan->order);
	many_runs_free(&plan->counts);
	*plan = (struct named_plan){0};
}
