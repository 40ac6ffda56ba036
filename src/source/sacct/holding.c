#include "source/sacct/holding.h"

#include <malloc.h>
#include <stdlib.h>

#include "slurm/runs.h"

enum { HELD_BYTES = 8 * 1024 * 1024, BUCKETS = 32768, JOBS_BETWEEN_PAUSES = 4096 };
enum { CLUSTERS_APART = 256 };

struct copies {
	struct job **items;
	size_t count;
	size_t capacity;
};

/* The rows of one id. */
struct held {
	struct held *next_in_queue;
	struct held *next_in_bucket;
	struct copies earlier;
	struct job *last;
	/* Steps that came apart from their job's line, as in rows sorted by some other column. */
	struct copies strays;
	size_t bytes;
	/* No line of the job itself has come, and `last` is a stray too. */
	bool headless;
};

static void free_copies(struct copies *copies)
{
	for (size_t i = 0; i < copies->count; i++)
		free(copies->items[i]);
	free(copies->items);
}

static bool has_id(const struct job *job)
{
	return job->id || job->array_id || job->het_id;
}

/* A tree would keep rebalancing, as ids arrive in order; consecutive ids seldom share a bucket. */
static struct held **bucket_of(const struct holding *holding, const struct job *job)
{
	const uint32_t family = job->array_id ? job->array_id * 7919 + job->array_task
					      : job->het_id + job->het_offset;
	const uint32_t number = job->id ? job->id : family;

	return &holding->buckets[(number + number / BUCKETS * 40503) % BUCKETS];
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

/* One id may be an array on each of several clusters, so each cluster gets a rank within the id's.
 */
static uint32_t rank_of(struct holding *holding, const struct job *job)
{
	struct words *const clusters = &holding->clusters;
	const char *const cluster = job->cluster ? job->cluster : "";

	if (clusters->count < CLUSTERS_APART - 1)
		words_add_once(clusters, cluster);
	const uint32_t place = (uint32_t)words_find(clusters, cluster);
	return selection_rank(holding->selection, job) * CLUSTERS_APART + place;
}

static void hand_on(struct holding *holding, const struct job *job)
{
	if (holding->selection->ids.count) {
		const uint32_t rank = rank_of(holding, job);
		*LIST_ADD(&holding->lineup) = lineup_place(job, rank, holding->named.count);
		*LIST_ADD(&holding->named) = job_copy(job);
		return;
	}
	holding->stopped = !holding->sink->take(holding->sink, job) ||
			   (++holding->released % JOBS_BETWEEN_PAUSES == 0 &&
			    !holding->sink->pause(holding->sink));
}

/* The same run twice, as when two outputs were joined or a mail quotes an earlier one. */
static bool is_repeated(const struct job *earlier, const struct job *later)
{
	const bool alike = earlier->state == later->state && !differ(earlier->end, later->end) &&
			   !differ(earlier->elapsed, later->elapsed);

	if (state_may_continue(earlier->state))
		return alike && earlier->submit == later->submit;
	return earlier->submit == later->submit || (!differ(earlier->submit, later->submit) &&
						    (alike || state_is_unfinished(earlier->state)));
}

/* By submit time, and then as they came. */
static int compare_rows(const void *left, const void *right)
{
	struct job *const *const a = *(struct job *const *const *)left;
	struct job *const *const b = *(struct job *const *const *)right;

	return (*a)->submit != (*b)->submit ? COMPARE((*a)->submit, (*b)->submit) : COMPARE(a, b);
}

/* Oldest first where the text gives submit times, else as they came. Returns how many. */
static size_t order_rows(const struct copies *copies, struct job *rows, struct arena *arena)
{
	struct job *const **const order = arena_take(arena, copies->count * sizeof *order);
	bool dated = true;
	size_t count = 0;

	for (size_t i = 0; i < copies->count; i++) {
		order[i] = &copies->items[i];
		dated = dated && known(copies->items[i]->submit);
	}
	if (dated)
		qsort(order, copies->count, sizeof *order, compare_rows);
	for (size_t i = 0; i < copies->count; i++) {
		count -= count && is_repeated(&rows[count - 1], *order[i]);
		rows[count++] = **order[i];
		/* Only their times tell whether a segment's Elapsed includes the one before. */
		if (count > 1 && rows[count - 2].state == STATE_RESIZING &&
		    !known(rows[count - 2].end - rows[count - 1].start))
			rows[count - 1].elapsed = UNKNOWN;
	}
	return count;
}

static void adopt_strays(struct job *job, const struct copies *strays, struct arena *arena)
{
	size_t count = job->step_count;

	for (size_t i = 0; i < strays->count; i++)
		count += strays->items[i]->step_count;
	struct step *const steps = arena_take(arena, count * sizeof *steps);
	count = 0;
	for (size_t i = 0; i <= strays->count; i++) {
		const struct job *const part = i ? strays->items[i - 1] : job;
		memcpy(steps + count, part->steps, part->step_count * sizeof *steps);
		count += part->step_count;
	}
	job->steps = steps;
	job->step_count = count;
	job->gap = strays->items[0]->gap;
}

static struct job *rows_of(struct held *held, size_t *count, struct arena *arena)
{
	if (held->strays.count)
		adopt_strays(held->last, &held->strays, arena);
	*count = 1;
	if (!held->earlier.count)
		return held->last;
	*LIST_ADD(&held->earlier) = held->last;
	struct job *const rows = arena_take(arena, held->earlier.count * sizeof *rows);
	*count = order_rows(&held->earlier, rows, arena);
	held->earlier.count--;
	return rows;
}

static void release(struct holding *holding, struct held *held)
{
	size_t count;
	struct job *const rows = rows_of(held, &count, &holding->arena);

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
	free_copies(&held->earlier);
	free_copies(&held->strays);
	free(held->last);
	free(held);
}

static void add_row(struct held *held, const struct job *job, bool headless)
{
	if (headless) {
		*LIST_ADD(&held->strays) = job_copy(job);
		return;
	}
	if (held->headless)
		*LIST_ADD(&held->strays) = held->last;
	else if (is_repeated(held->last, job))
		free(held->last);
	else
		*LIST_ADD(&held->earlier) = held->last;
	held->last = job_copy(job);
	held->headless = false;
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
		add_row(held, job, headless);
		return;
	}
	held = alloc_zeroed(1, sizeof *held);
	held->last = job_copy(job);
	held->headless = headless;
	held->bytes = malloc_usable_size(held->last);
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
	words_free(&holding->clusters);
	arena_free(&holding->arena);
}
