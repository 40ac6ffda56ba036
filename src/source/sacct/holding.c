#include "source/sacct/holding.h"

#include <stdlib.h>

#include "slurm/runs.h"

enum { HELD_BYTES = 8 * 1024 * 1024, BUCKETS = 32768, JOBS_BETWEEN_PAUSES = 4096 };

/* The rows of one id. */
struct held {
	struct held *next_in_queue;
	struct held *next_in_bucket;
	struct {
		struct job **items;
		size_t count;
		size_t capacity;
	} earlier;
	struct job *last;
	size_t bytes;
	bool headless;
};

static bool has_id(const struct job *job)
{
	return job->id || job->array_id || job->het_id;
}

/* A tree would keep rebalancing, as ids arrive in order; consecutive ids never share a bucket. */
static struct held **bucket_of(const struct holding *holding, const struct job *job)
{
	const uint32_t family = job->array_id ? job->array_id * 7919 + job->array_task
					      : job->het_id + job->het_offset;

	return &holding->buckets[(job->id ? job->id : family) % BUCKETS];
}

static bool same_id(const struct job *a, const struct job *b)
{
	if (a->id != b->id || (a->cluster && b->cluster && strcmp(a->cluster, b->cluster) != 0))
		return false;
	return a->id || (a->array_id == b->array_id && a->array_task == b->array_task &&
			 a->het_id == b->het_id && a->het_offset == b->het_offset);
}

static void enqueue(struct held_queue *queue, struct held *held)
{
	held->next_in_queue = NULL;
	*(queue->oldest ? &queue->newest->next_in_queue : &queue->oldest) = held;
	queue->newest = held;
}

static struct held *dequeue(struct held_queue *queue)
{
	struct held *const held = queue->oldest;

	if (held)
		queue->oldest = held->next_in_queue;
	return held;
}

static void hand_on(struct holding *holding, const struct job *job)
{
	if (holding->selection->ids.count) {
		const uint32_t rank = selection_rank(holding->selection, job);
		*LIST_ADD(&holding->lineup) = lineup_place(job, rank, holding->named.count);
		*LIST_ADD(&holding->named) = job_copy(job);
		return;
	}
	holding->stopped = !holding->sink->take(holding->sink, job) ||
			   (++holding->released % JOBS_BETWEEN_PAUSES == 0 &&
			    !holding->sink->pause(holding->sink));
}

/* By submit time where the text gives it, else as they came. */
static int compare_rows(const void *left, const void *right)
{
	return COMPARE(((const struct job *)left)->submit, ((const struct job *)right)->submit);
}

static struct job *rows_of(struct held *held, struct arena *arena)
{
	const size_t count = held->earlier.count + 1;
	bool dated = true;

	if (count == 1)
		return held->last;
	struct job *const rows = arena_take(arena, count * sizeof *rows);
	for (size_t i = 0; i < count; i++) {
		rows[i] = *(i + 1 < count ? held->earlier.items[i] : held->last);
		dated = dated && known(rows[i].submit);
	}
	if (dated)
		qsort(rows, count, sizeof *rows, compare_rows);
	return rows;
}

static void release(struct holding *holding, struct held *held)
{
	struct job *const rows = rows_of(held, &holding->arena);
	size_t count = held->earlier.count + 1;

	if (has_id(held->last)) {
		struct held **link = bucket_of(holding, held->last);
		while (*link != held)
			link = &(*link)->next_in_bucket;
		*link = held->next_in_bucket;
	}
	if (holding->stopped ||
	    (holding->withhold && holding->withhold(holding->context, rows, count)))
		count = 0;
	count = runs_choose(rows, count, holding->selection, &holding->arena);
	for (size_t i = 0; i < count && !holding->stopped; i++)
		hand_on(holding, &rows[i]);
	arena_reset(&holding->arena);
	for (size_t i = 0; i < held->earlier.count; i++)
		free(held->earlier.items[i]);
	free(held->earlier.items);
	free(held->last);
	free(held);
}

/* Rows that were sorted by some other column may part a job's line from its steps. */
static struct job *with_steps_of(const struct job *job, const struct job *other,
				 struct arena *arena)
{
	struct job whole = *job;

	runs_join_steps(other, &whole, arena);
	whole.gap = GAP_NONE;
	struct job *const copy = job_copy(&whole);
	arena_reset(arena);
	return copy;
}

static void add_row(struct holding *holding, struct held *held, const struct job *job,
		    bool headless)
{
	struct job *const last = held->last;

	if (headless || held->headless) {
		held->last = headless ? with_steps_of(last, job, &holding->arena)
				      : with_steps_of(job, last, &holding->arena);
		held->headless &= headless;
		free(last);
		return;
	}
	held->last = job_copy(job);
	/* The same run twice, as when two outputs were joined: the later one knows more. */
	if (last->submit == job->submit && last->state != STATE_RESIZING)
		free(last);
	else
		*LIST_ADD(&held->earlier) = last;
}

void holding_add(struct holding *holding, const struct job *job, bool headless)
{
	if (!holding->buckets)
		holding->buckets = alloc_zeroed(BUCKETS, sizeof(struct held *));
	struct held **const bucket = has_id(job) ? bucket_of(holding, job) : NULL;
	struct held *held = bucket ? *bucket : NULL;

	while (held && !same_id(held->last, job))
		held = held->next_in_bucket;
	if (held) {
		add_row(holding, held, job, headless);
		return;
	}
	held = alloc_zeroed(1, sizeof *held);
	held->last = job_copy(job);
	held->headless = headless;
	held->bytes = sizeof *job + job->step_count * sizeof *job->steps;
	if (bucket) {
		held->next_in_bucket = *bucket;
		*bucket = held;
	}
	enqueue(&holding->recent, held);
	holding->bytes += held->bytes;
	while (holding->bytes > HELD_BYTES) {
		held = dequeue(&holding->recent);
		holding->bytes -= held->bytes;
		if (state_may_continue(held->last->state))
			enqueue(&holding->unfinished, held);
		else
			release(holding, held);
	}
}

static void hand_on_named(struct holding *holding)
{
	lineup_sort(&holding->lineup, holding->selection);
	for (size_t i = 0; i < holding->lineup.count && !holding->stopped; i++)
		holding->stopped = !holding->sink->take(
			holding->sink, holding->named.items[holding->lineup.items[i].handle]);
	while (holding->named.count)
		free(holding->named.items[--holding->named.count]);
	holding->lineup.count = 0;
}

void holding_flush(struct holding *holding)
{
	for (struct held *held; (held = dequeue(&holding->unfinished));)
		release(holding, held);
	for (struct held *held; (held = dequeue(&holding->recent));)
		release(holding, held);
	holding->bytes = 0;
	hand_on_named(holding);
}

void holding_free(struct holding *holding)
{
	holding->stopped = true;
	holding_flush(holding);
	free(holding->buckets);
	free(holding->named.items);
	lineup_free(&holding->lineup);
	arena_free(&holding->arena);
}
