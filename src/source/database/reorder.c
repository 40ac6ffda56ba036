#include "source/database/reorder.h"

#include <stdlib.h>

/* About 10,000 tasks: more than Slurm starts in the few seconds by which a row can be late. */
enum { HELD_BYTES = 10 * 1024 * 1024 };

static size_t size_of(const struct job *job)
{
	return sizeof *job + job->step_count * sizeof *job->steps;
}

static bool is_before(const struct waiting *a, const struct waiting *b)
{
	return lineup_compare(&a->place, &b->place) < 0;
}

static bool release_first(struct reorder *reorder, struct sink *sink)
{
	struct waiting *const heap = reorder->items;
	struct job *const first = heap[0].job;
	const struct waiting last = heap[--reorder->count];
	size_t hole = 0;

	for (size_t child = 1; child < reorder->count; child = 2 * hole + 1) {
		child += child + 1 < reorder->count && is_before(&heap[child + 1], &heap[child]);
		if (!is_before(&heap[child], &last))
			break;
		heap[hole] = heap[child];
		hole = child;
	}
	heap[hole] = last;
	reorder->bytes -= size_of(first);
	const bool wanted = sink->take(sink, first);
	free(first);
	return wanted;
}

bool reorder_add(struct reorder *reorder, const struct job *job, struct sink *sink)
{
	const struct waiting added = {lineup_place(job, 0, 0), job_copy(job)};
	size_t hole = reorder->count;

	*LIST_ADD(reorder) = added;
	for (; hole && is_before(&added, &reorder->items[(hole - 1) / 2]); hole = (hole - 1) / 2)
		reorder->items[hole] = reorder->items[(hole - 1) / 2];
	reorder->items[hole] = added;
	reorder->bytes += size_of(job);
	while (reorder->bytes > HELD_BYTES)
		if (!release_first(reorder, sink))
			return false;
	return true;
}

bool reorder_flush(struct reorder *reorder, struct sink *sink)
{
	while (reorder->count)
		if (!release_first(reorder, sink))
			return false;
	return true;
}

void reorder_free(struct reorder *reorder)
{
	for (size_t i = 0; i < reorder->count; i++)
		free(reorder->items[i].job);
	free(reorder->items);
	*reorder = (struct reorder){0};
}
