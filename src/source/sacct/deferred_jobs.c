#include "source/sacct/deferred_jobs.h"

/* scrontab keeps one id for years of runs, so those are read only from this long before the first.
 */
#define REQUEUED_LOOK_BACK (7 * DAY)

struct deferred_jobs deferred_jobs_for(struct sacct_request *request)
{
	return (struct deferred_jobs){
		.request = request, .whole.since = UNKNOWN, .often_requeued.since = UNKNOWN};
}

static uint64_t id_key(const struct deferred_jobs *deferred, const struct job *job)
{
	return (uint64_t)run_collector_cluster_number(&deferred->request->assembly.collector, job)
		       << 32 |
	       job->id;
}

/* A task's name is cheaper, as its id may be its array's, but finds no other job with that id. */
static void add_name(struct buffer *name, const struct job *rows, size_t count)
{
	bool one_job = true;

	for (size_t i = 0; i < count; i++)
		one_job = one_job && !rows[i].task_range && rows[i].array_id == rows->array_id &&
			  rows[i].het_id == rows->het_id;
	if (one_job)
		job_id_add(name, rows);
	else
		buffer_add_number(name, rows->id);
}

void deferred_jobs_add(struct deferred_jobs *deferred, const struct job *rows, size_t count)
{
	const bool often =
		count > 2 && rows[0].state == STATE_REQUEUED && rows[1].state == STATE_REQUEUED;
	struct deferred_list *const list = often ? &deferred->often_requeued : &deferred->whole;
	struct buffer name = {0};

	add_name(&name, rows, count);
	words_add_buffer(&list->names, &name);
	numbers_add(&list->keys, id_key(deferred, &rows[count - 1]));
	if (often)
		list->since = smaller(list->since, rows->submit - REQUEUED_LOOK_BACK);
}

/* An id is asked of every cluster, and may be an array's on another, so other jobs can come too. */
static bool is_not_awaited(void *context, const struct job *rows, size_t count)
{
	const struct deferred_jobs *const deferred = context;

	(void)count;
	return !numbers_contain(&deferred->awaited, id_key(deferred, rows));
}

static void add_awaited_names(const struct deferred_jobs *deferred,
			      const struct deferred_list *list, struct words *names)
{
	for (size_t i = 0; i < list->keys.count; i++)
		if (numbers_contain(&deferred->awaited, list->keys.items[i]))
			words_add(names, list->names.items[i]);
}

/* Before 24.11 no row tells the number of its run, which a finding gives. */
static bool must_count_runs(const struct sacct_request *request)
{
	return (request->selection->terms.needs & NEED_OUTCOME) &&
	       (request->source->refused & FIELD_BIT(F_RESTARTS));
}

static bool call_for_names(struct sacct_request *request, const struct words *names,
			   const char *option, amount moment)
{
	struct words filters = {0};

	sacct_add_list(&filters, "--jobs=", names);
	if (known(moment))
		sacct_add_moment(&filters, option, moment);
	const bool done = sacct_call(request, &filters);

	words_free(&filters);
	return done;
}

/*
 * An id whose rows lie far apart may have been deferred twice, under two names. Runs that ended
 * before `since` are left out, or come without steps if they must be counted.
 */
static bool read_awaited(struct deferred_jobs *deferred, amount since)
{
	struct sacct_request *const request = deferred->request;
	struct words names = {0};
	bool done = true;

	add_awaited_names(deferred, &deferred->whole, &names);
	add_awaited_names(deferred, &deferred->often_requeued, &names);
	if (known(since) && must_count_runs(request)) {
		request->wants_no_steps = true;
		done = call_for_names(request, &names, "--endtime=", since);
		request->wants_no_steps = false;
	}
	done = done && call_for_names(request, &names, "--starttime=", since);
	if (done)
		run_collector_flush(&request->assembly.collector);
	words_free(&names);
	return done;
}

static bool read_list(struct deferred_jobs *deferred, const struct deferred_list *list)
{
	struct run_collector *const collector = &deferred->request->assembly.collector;
	const struct numbers *const keys = &list->keys;
	struct numbers *const awaited = &deferred->awaited;

	collector->skip = is_not_awaited;
	collector->context = deferred;
	for (size_t next = 0; next < keys->count && !collector->stopped;) {
		for (awaited->count = 0; next < keys->count && awaited->count < SACCT_IDS_AT_ONCE;
		     next++)
			if (!numbers_contain(&deferred->asked, keys->items[next]))
				numbers_add(awaited, keys->items[next]);
		numbers_sort(awaited);
		numbers_merge(&deferred->asked, awaited);
		if (awaited->count && !read_awaited(deferred, list->since))
			return false;
	}
	return true;
}

bool deferred_jobs_read(struct deferred_jobs *deferred)
{
	return read_list(deferred, &deferred->whole) &&
	       read_list(deferred, &deferred->often_requeued);
}

static void free_list(struct deferred_list *list)
{
	words_free(&list->names);
	numbers_free(&list->keys);
}

void deferred_jobs_clear(struct deferred_jobs *deferred)
{
	free_list(&deferred->whole);
	free_list(&deferred->often_requeued);
	numbers_free(&deferred->awaited);
	numbers_free(&deferred->asked);
	*deferred = deferred_jobs_for(deferred->request);
}
