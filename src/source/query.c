#include "source/query.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/environment.h"
#include "select/pending_tasks.h"
#include "source/facts/gpu_facts.h"
#include "source/late_records.h"
#include "source/live/live.h"

#define FIRST_PAUSE 0.05
#define LONGEST_PAUSE 0.8

/* The runs on one cluster that the caller has had. Those of earlier attempts lead, sorted. */
struct delivered {
	char *cluster;
	struct numbers runs;
	size_t earlier;
};

/* The sink between the source and the caller's own. */
struct reading {
	struct sink sink;
	const struct query *query;
	/* The caller's selection, with all that is needed. */
	struct selection selection;
	struct query_result *result;
	const struct job *job;
	/* When the query began, if a job whose records are still arriving makes it start again. */
	amount began;
	bool start_again;
	/* A task of an array that was named has ended within the last seconds. */
	bool task_just_ended;
	struct {
		struct delivered *items;
		size_t count;
		size_t capacity;
	} delivered;
	bool caller_wants_more;
};

static void note_found(void *context, const struct job_id *id)
{
	struct reading *const reading = context;

	if (id->step == ALL_STEPS || job_has_step(reading->job, id->step))
		reading->result->found[id->rank] = true;
}

static bool deliver(void *context, const struct job *job)
{
	struct reading *const reading = context;
	struct query_result *const result = reading->result;
	struct sink *const sink = reading->query->sink;
	const enum test_result tested = selection_judge(&reading->selection, job);

	result->first_end = smaller(result->first_end, job->end);
	result->last_end = larger(result->last_end, job->end);
	result->untested += tested == TEST_LACKS_FIGURE;
	if (tested != TEST_PASSED)
		return true;
	result->jobs++;
	result->runaways += job->runaway_for > 0;
	result->unfinished += state_is_unfinished(job->state) && job->runaway_for == 0;
	result->continuing += (job->state == STATE_REQUEUED || job->state == STATE_RESIZING) &&
			      clock_now() - job->end < JUST_ENDED_SECONDS;
	reading->task_just_ended |= known(reading->began) && job->array_id &&
				    late_records_may_lack_tasks(job) &&
				    selection_names_array(&reading->selection, job);
	if (sink && reading->caller_wants_more)
		reading->caller_wants_more = sink->take(sink, job);
	/* With ids, the rest are still read, to learn which of them are missing. */
	return reading->caller_wants_more || reading->selection.ids.count;
}

static bool has_late_records(const struct reading *reading, const struct job *job)
{
	const uint32_t own = environment_number("SLURM_JOB_ID");
	const bool is_own = own && (job->id == own || job->het_id == own);

	return clock_steady() - reading->began <
	       late_records_patience(job, reading->selection.terms.needs, is_own);
}

static struct delivered *delivered_on(struct reading *reading, const char *cluster)
{
	for (size_t i = 0; i < reading->delivered.count; i++)
		if (strcmp(reading->delivered.items[i].cluster, cluster) == 0)
			return &reading->delivered.items[i];
	struct delivered *const added = LIST_ADD(&reading->delivered);

	*added = (struct delivered){.cluster = alloc_text(cluster)};
	return added;
}

/* False for a run that the caller has had already, or that makes the query start again. */
static bool is_due(struct reading *reading, const struct job *job)
{
	struct delivered *const had = delivered_on(reading, job->cluster ? job->cluster : "");
	const struct numbers earlier = {.items = had->runs.items, .count = had->earlier};
	/* Slurm keeps one row for each id and submit time. */
	const uint64_t run = (uint64_t)job->id << 32 | (uint64_t)or_else(job->submit, 0);
	const bool fresh = !numbers_contain(&earlier, run);

	reading->start_again = fresh && has_late_records(reading, job);
	/* After that, no query starts again. */
	if (fresh && !reading->start_again && clock_steady() - reading->began < DESCRIPTION_SECONDS)
		numbers_add(&had->runs, run);
	return fresh && !reading->start_again;
}

static bool take(struct sink *sink, const struct job *job)
{
	struct reading *const reading = (struct reading *)sink;
	struct site *const site = reading->query->site;
	struct job with_facts;

	if (known(reading->began) && !is_due(reading, job))
		return !reading->start_again;
	if ((reading->selection.terms.needs & NEED_GPUS) && known(job_top_gpu_sample(job))) {
		with_facts = *job;
		with_facts.gpu_kind = gpu_facts_for_job(site_cluster_facts(site), job);
		job = &with_facts;
	}
	reading->job = job;
	if (reading->selection.ids.count)
		selection_visit_ids(&reading->selection, job, note_found, reading);
	return pending_tasks_split(&reading->selection, job, deliver, reading);
}

static bool take_pause(struct sink *sink)
{
	struct sink *const callers = ((const struct reading *)sink)->query->sink;

	return !callers || !callers->pause || callers->pause(callers);
}

static size_t count_missing(const struct reading *reading)
{
	size_t missing = 0;

	for (size_t rank = 0; rank < selection_rank_count(&reading->selection); rank++)
		missing += !reading->result->found[rank];
	return missing;
}

/*
 * The controller knows a new job for seconds before the database hears of it, and an array's last
 * task can get there before an earlier one.
 */
static bool awaits_missing(const struct reading *reading)
{
	const struct selection *const selection = &reading->selection;
	const struct query_result *const result = reading->result;
	struct cluster_facts *const facts = &reading->query->site->facts;
	const bool in_time = clock_steady() - reading->began < DESCRIPTION_SECONDS;
	size_t ran = 0;

	if (!in_time || selection_has_filters(selection) || selection_has_steps(selection))
		return false;
	if (count_missing(reading))
		return ask_controller(facts, selection, result->found, NULL) > QUEUE_ABSENT;
	if (reading->task_just_ended && !result->unfinished)
		ask_controller(facts, selection, NULL, &ran);
	return result->jobs < ran;
}

static void remember_delivered(struct reading *reading)
{
	for (size_t i = 0; i < reading->delivered.count; i++) {
		struct delivered *const had = &reading->delivered.items[i];

		numbers_sort(&had->runs);
		had->earlier = had->runs.count;
	}
}

static void forget_delivered(struct reading *reading)
{
	for (size_t i = 0; i < reading->delivered.count; i++) {
		free(reading->delivered.items[i].cluster);
		numbers_free(&reading->delivered.items[i].runs);
	}
	free(reading->delivered.items);
}

static bool read_until_complete(struct reading *reading, struct error *error)
{
	struct site *const site = reading->query->site;
	const unsigned flags = site->options->paste.path ? 0 : reading->query->flags;
	const bool waits = (flags & QUERY_LATE_RECORDS) && reading->selection.ids.count;
	const struct live_options options = {.facts = site_cluster_facts(site),
					     .policy = &site->policy,
					     .steps = (flags & QUERY_LIVE_USAGE) &&
						      (reading->selection.terms.needs & NEED_STEPS),
					     .reasons = (flags & QUERY_WAIT_REASONS) || waits,
					     .nodes = flags & QUERY_NODE_SAMPLES,
					     .strays = flags & QUERY_STRAY_PROCESSES,
					     .watcher = site->watcher};
	double pause = FIRST_PAUSE;

	reading->began = waits ? clock_steady() : UNKNOWN;
	for (;;) {
		reading->start_again = false;
		if (!live_read(&site->source, &reading->selection, &options, &reading->sink, error))
			return false;
		if (!reading->start_again && !awaits_missing(reading))
			return true;
		remember_delivered(reading);
		clock_sleep(pause);
		pause = smaller(2 * pause, LONGEST_PAUSE);
	}
}

bool query_run(const struct query *query, struct query_result *result, struct error *error)
{
	const struct selection *const selection = query->selection;
	struct reading reading = {{take, take_pause},
				  .query = query,
				  .selection = *selection,
				  .result = result,
				  .caller_wants_more = true};

	*result = (struct query_result){
		.first_end = UNKNOWN,
		.last_end = UNKNOWN,
		.found = alloc_zeroed(selection_rank_count(selection), sizeof *result->found)};
	/* A row with no partition is one that the controller has yet to describe. */
	reading.selection.terms.needs |= (query->needs & NEED_EVERYTHING) |
					 policy_needs(&query->site->policy) |
					 (selection->ids.count ? NEED_PARTITION : 0) |
					 (selection_has_steps(selection) ? NEED_CPU : 0);
	reading.selection.terms.flags |=
		query->flags & QUERY_ANOTHER_FOLLOWS ? SELECT_ANOTHER_FOLLOWS : 0;
	const bool read =
		(selection->terms.flags & SELECT_NO_JOB) || read_until_complete(&reading, error);

	result->missing = count_missing(&reading);
	forget_delivered(&reading);
	return read;
}

void query_result_free(struct query_result *result)
{
	free(result->found);
	result->found = NULL;
}
