#include "source/sacct/run_collector.h"

#include <malloc.h>
#include <stdlib.h>

#include "select/runs.h"
#include "source/sacct/fields.h"
#include "source/sacct/join.h"

enum { HELD_BYTES = 8 * 1024 * 1024, FAILED_BYTES = HELD_BYTES / 4 };
enum { BUCKETS = 32768, JOBS_BETWEEN_PAUSES = 4096 };
/* Further clusters share one number, so that no text can make the search for a name slow. */
enum { CLUSTER_LIMIT = 255 };

struct copies {
	struct job **items;
	size_t count;
	size_t capacity;
};

/* The rows of one id that have the same columns. */
struct held {
	struct held *next_in_queue;
	struct held *next_in_bucket;
	struct held *next_command;
	uint64_t columns;
	struct copies earlier;
	struct job *last;
	/* Steps that came apart from their job's line, as in rows sorted by some other column. */
	struct copies detached_steps;
	size_t bytes;
	/* No line of the job itself has come, so `last` too has only steps. */
	bool steps_only;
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

/*
 * Consecutive ids get neighbouring buckets, which stay in the CPU's cache. Saved text of ten
 * columns takes 20% more CPU time with tsearch(), and 5% more with hsearch_r().
 */
static struct held **bucket_of(const struct run_collector *collector, const struct job *job)
{
	const uint32_t family = job->array_id ? job->array_id * 7919 + job->array_task
					      : job->het_id + job->het_offset;
	/* An array's task goes by its place, which both seff and sacct's JobID give. */
	const uint32_t number = job->id && job->array_task == NOT_A_MEMBER ? job->id : family;

	return &collector->buckets[(number + number / BUCKETS * 40503) % BUCKETS];
}

static bool same_id(const struct job *a, const struct job *b)
{
	const bool same =
		a->id && b->id ? a->id == b->id
			       : a->array_id == b->array_id && a->array_task == b->array_task &&
					 a->het_id == b->het_id && a->het_offset == b->het_offset;

	return same && (!a->cluster || !b->cluster || strcmp(a->cluster, b->cluster) == 0);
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

uint32_t run_collector_cluster_number(struct run_collector *collector, const struct job *job)
{
	struct words *const clusters = &collector->clusters;
	const char *const cluster = job->cluster ? job->cluster : "";

	if (clusters->count < CLUSTER_LIMIT)
		words_add_once(clusters, cluster);
	return (uint32_t)words_find(clusters, cluster);
}

static void hand_on(struct run_collector *collector, const struct job *job)
{
	if (collector->selection->ids.count) {
		named_jobs_add(&collector->named, job, selection_rank(collector->selection, job),
			       run_collector_cluster_number(collector, job));
		return;
	}
	collector->stopped = !collector->sink->take(collector->sink, job) ||
			     (++collector->released % JOBS_BETWEEN_PAUSES == 0 &&
			      !collector->sink->pause(collector->sink));
}

/*
 * For a text without State. A requeued job waits before it runs again, and each run has steps,
 * while a resized job goes straight on with the steps that it has.
 */
static bool looks_resized(const struct job *earlier, const struct job *later)
{
	if (earlier->state || !earlier->started || !later->started || later->elapsed == 0 ||
	    earlier->submit == later->submit || earlier->end == later->end)
		return false;
	return known(later->start - earlier->end) ? later->start <= earlier->end
						  : earlier->step_count && !later->step_count;
}

/* The same run twice, as when two outputs were joined or a mail quotes an earlier one. */
static bool is_repeated(const struct job *earlier, const struct job *later)
{
	const bool alike = earlier->state == later->state && !differ(earlier->end, later->end) &&
			   !differ(earlier->elapsed, later->elapsed);

	if (looks_resized(earlier, later))
		return false;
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
		if (count && looks_resized(&rows[count - 1], *order[i]))
			rows[count - 1].state = STATE_RESIZING;
		rows[count++] = **order[i];
		/* Only their times tell whether a segment's Elapsed includes the one before. */
		if (count > 1 && rows[count - 2].state == STATE_RESIZING &&
		    !known(rows[count - 2].end - rows[count - 1].start))
			rows[count - 1].elapsed = UNKNOWN;
	}
	return count;
}

static void attach_steps(struct job *job, const struct copies *detached_steps, struct arena *arena)
{
	job_add_steps(job, detached_steps->items, detached_steps->count, arena);
	job->why_no_usage = detached_steps->items[0]->why_no_usage;
}

/* Without its command, sstat's output shows only by having none of what sacct alone prints. */
static void mark_possible_sstat(struct held *held, struct arena *arena)
{
	const uint64_t of_sacct = FIELD_BIT(F_STATE) | FIELD_BIT(F_ELAPSED) |
				  FIELD_BIT(F_ELAPSED_RAW) | FIELD_BIT(F_END) | FIELD_BIT(F_NAME);

	if (!held->steps_only || (held->columns & of_sacct))
		return;
	for (size_t i = 0; i < held->last->step_count; i++) {
		struct step *const step = job_step_to_change(held->last, i, arena);

		step->maybe_early = step->reported;
	}
}

static struct job *rows_of(struct held *held, bool joined, size_t *count, struct arena *arena)
{
	if (held->detached_steps.count)
		attach_steps(held->last, &held->detached_steps, arena);
	if (joined)
		mark_possible_sstat(held, arena);
	*count = 1;
	if (!held->earlier.count)
		return held->last;
	*LIST_ADD(&held->earlier) = held->last;
	struct job *const rows = arena_take(arena, held->earlier.count * sizeof *rows);
	*count = order_rows(&held->earlier, rows, arena);
	held->earlier.count--;
	return rows;
}

struct rows {
	struct job *items;
	size_t count;
};

/* As when a mail quotes an earlier one, from when the job had not ended. */
static bool is_out_of_date(const struct job *row, const struct job *ended)
{
	return state_is_unfinished(row->state) && ended->state &&
	       !state_is_unfinished(ended->state) && !state_may_continue(ended->state) &&
	       !differ(row->submit, ended->submit);
}

static struct rows as_separate_runs(struct rows rows, struct rows more, struct arena *arena)
{
	const size_t count = rows.count + more.count;
	const struct copies all = {arena_take(arena, count * sizeof(struct job *)), count, count};
	struct job *const ordered = arena_take(arena, count * sizeof *ordered);

	for (size_t i = 0; i < count; i++)
		all.items[i] = i < rows.count ? &rows.items[i] : &more.items[i - rows.count];
	return (struct rows){ordered, order_rows(&all, ordered, arena)};
}

/* Only sacct -D lists a job's earlier runs, so two commands' rows are matched from the last. */
static struct rows with_command(struct rows rows, struct held *command, struct arena *arena)
{
	struct rows more;

	more.items = rows_of(command, true, &more.count, arena);
	if (is_out_of_date(&more.items[more.count - 1], &rows.items[rows.count - 1]))
		return rows;
	if (!runs_agree(&rows.items[rows.count - 1], &more.items[more.count - 1]))
		return as_separate_runs(rows, more, arena);
	const struct rows longer = more.count > rows.count ? more : rows;
	const struct rows shorter = more.count > rows.count ? rows : more;
	for (size_t back = 1; back <= shorter.count; back++) {
		struct job *const row = &longer.items[longer.count - back];
		if (runs_agree(row, &shorter.items[shorter.count - back]))
			run_join(row, &shorter.items[shorter.count - back], arena);
	}
	return longer;
}

static void free_held(struct held *held)
{
	while (held) {
		struct held *const next = held->next_command;
		free_copies(&held->earlier);
		free_copies(&held->detached_steps);
		free(held->last);
		free(held);
		held = next;
	}
}

static void release(struct run_collector *collector, struct held *held)
{
	struct rows all;

	if (has_id(held->last)) {
		struct held **link = bucket_of(collector, held->last);
		while (*link != held)
			link = &(*link)->next_in_bucket;
		*link = held->next_in_bucket;
	}
	all.items = rows_of(held, held->next_command != NULL, &all.count, &collector->arena);
	for (struct held *command = held->next_command; command; command = command->next_command)
		all = with_command(all, command, &collector->arena);
	struct job *const rows = all.items;
	size_t count = all.count;
	if (collector->stopped ||
	    (collector->skip && collector->skip(collector->context, rows, count)))
		count = 0;
	count = runs_choose(rows, count, collector->selection, &collector->arena);
	for (size_t i = 0; i < count && !collector->stopped; i++)
		hand_on(collector, &rows[i]);
	arena_reset(&collector->arena);
	free_held(held);
}

static void add_row(struct held *held, const struct job *job, bool steps_only)
{
	if (steps_only) {
		*LIST_ADD(&held->detached_steps) = job_copy(job);
		return;
	}
	if (held->steps_only)
		*LIST_ADD(&held->detached_steps) = held->last;
	else if (is_repeated(held->last, job))
		free(held->last);
	else
		*LIST_ADD(&held->earlier) = held->last;
	held->last = job_copy(job);
	held->steps_only = false;
}

static struct held *hold(const struct job *job, uint64_t columns, bool steps_only)
{
	struct held *const held = alloc_zeroed(1, sizeof *held);

	held->last = job_copy(job);
	held->columns = columns;
	held->steps_only = steps_only;
	return held;
}

/* The next job to be released has left the cache. gcc would drop a call that only prefetches. */
static inline __attribute__((always_inline)) void prefetch(const struct held *held)
{
	enum { CACHE_LINE = 64, MOST_BYTES = 2048 };

	if (!held)
		return;
	__builtin_prefetch(held->next_in_queue);
	for (size_t at = 0; at < held->bytes && at < MOST_BYTES; at += CACHE_LINE)
		__builtin_prefetch((const char *)held->last + at);
}

/* sacct lists runs by submit time, and a requeue counts as a submission. */
static void release_unless_awaited(struct run_collector *collector, struct held *held,
				   amount reached)
{
	if (state_may_continue(held->last->state)) {
		enqueue(&collector->unfinished, held);
	} else if (run_may_be_requeued_from(held->last, reached) &&
		   collector->failed_bytes + held->bytes <= FAILED_BYTES) {
		enqueue(&collector->failed, held);
		collector->failed_bytes += held->bytes;
	} else {
		release(collector, held);
	}
}

static void reconsider_one_failed(struct run_collector *collector, amount reached)
{
	struct held *const held = dequeue(&collector->failed);

	if (held) {
		collector->failed_bytes -= held->bytes;
		release_unless_awaited(collector, held, reached);
	}
}

void run_collector_add(struct run_collector *collector, const struct job *job, uint64_t columns,
		       bool steps_only)
{
	if (!collector->buckets)
		collector->buckets = alloc_zeroed(BUCKETS, sizeof(struct held *));
	struct held **const bucket = has_id(job) ? bucket_of(collector, job) : NULL;
	struct held *held = bucket ? *bucket : NULL;

	while (held && !same_id(held->last, job))
		held = held->next_in_bucket;
	if (held) {
		while (held->columns != columns && held->next_command)
			held = held->next_command;
		if (held->columns == columns)
			add_row(held, job, steps_only);
		else
			held->next_command = hold(job, columns, steps_only);
		collector->joined |= held->columns != columns;
		return;
	}
	held = hold(job, columns, steps_only);
	held->bytes = malloc_usable_size(held->last);
	if (bucket) {
		held->next_in_bucket = *bucket;
		*bucket = held;
	}
	enqueue(&collector->recent, held);
	collector->bytes += held->bytes;
	/* A very large job stays too, until the next, when its reader has let go of its own copy.
	 */
	while (collector->bytes > HELD_BYTES &&
	       collector->recent.oldest != collector->recent.newest) {
		held = dequeue(&collector->recent);
		collector->bytes -= held->bytes;
		prefetch(collector->recent.oldest);
		reconsider_one_failed(collector, job->submit);
		release_unless_awaited(collector, held, job->submit);
	}
}

void run_collector_flush(struct run_collector *collector)
{
	for (struct held *held; (held = dequeue(&collector->unfinished));)
		release(collector, held);
	for (struct held *held; (held = dequeue(&collector->failed));)
		release(collector, held);
	for (struct held *held; (held = dequeue(&collector->recent));)
		release(collector, held);
	collector->bytes = collector->failed_bytes = 0;
}

bool run_collector_finish(struct run_collector *collector, struct error *error)
{
	run_collector_flush(collector);
	return named_jobs_hand_on(&collector->named, collector->selection, collector->sink, error);
}

void run_collector_free(struct run_collector *collector)
{
	collector->stopped = true;
	run_collector_flush(collector);
	free(collector->buckets);
	named_jobs_free(&collector->named);
	words_free(&collector->clusters);
	arena_free(&collector->arena);
}
