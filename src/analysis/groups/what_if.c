#include "analysis/groups/what_if.h"

#include <stdlib.h>

#include "analysis/advice/rounding.h"

enum { DENSER_PACKINGS = 4 };

bool what_if_kills(const struct sample *sample, amount request, struct what_if_terms terms)
{
	return sample->of[MEASURE_MEMORY] > request * terms.slack ||
	       (sample->out_of_memory && request <= sample->allocated_memory);
}

static amount node_seconds(const struct sample *sample)
{
	return or_else((amount)sample->of[MEASURE_TIME] * sample->nodes, 0);
}

static struct what_if try_request(const struct distribution *distribution, amount request,
				  struct what_if_terms terms)
{
	struct what_if result = {.request = request,
				 .per_node = round_down(terms.node_memory / request)};
	amount placed = 0;
	amount smallest = 0;

	for (size_t i = distribution->count; i--;) {
		const struct sample sample = distribution_sample(distribution, i);
		if (what_if_kills(&sample, request, terms)) {
			result.killed++;
		} else if (known(sample.of[MEASURE_MEMORY])) {
			result.saved +=
				or_else(not_negative(sample.allocated_memory - request), 0) *
				node_seconds(&sample);
			if (placed++ < result.per_node)
				result.together += smallest = sample.of[MEASURE_MEMORY];
		}
	}
	/* With fewer jobs than places, the rest are taken to be like the last. */
	result.together += not_negative(result.per_node - placed) * smallest;
	return result;
}

static int compare_descending(const void *a, const void *b)
{
	return COMPARE(*(const amount *)b, *(const amount *)a);
}

/* The largest request, in whole units, of which `count` fit on a node. */
static amount packed_request(amount node_memory, amount count)
{
	const amount unit = node_memory / count >= 4 * GIB ? GIB : 50 * MIB;

	return round_down(node_memory / count / unit) * unit;
}

size_t what_if_list(const struct distribution *distribution, const struct percentiles *memory,
		    amount advised, struct what_if_terms terms, struct what_if *candidates)
{
	const amount asked = distribution->requirement.asked.memory;
	const amount points[] = {memory->most, memory->p95, memory->p90, memory->median};
	amount requests[WHAT_IF_LIMIT] = {asked, advised};
	size_t offered = 2;
	size_t count = 0;

	if (unknown_or_zero(asked) || !memory->count)
		return 0;
	for (size_t i = 0; i < COUNT_OF(points); i++)
		requests[offered++] = typable_size(points[i] / terms.slack);
	for (int more = 1; known(terms.node_memory) && more <= DENSER_PACKINGS; more++) {
		const amount request = packed_request(terms.node_memory,
						      round_down(terms.node_memory / asked) + more);
		if (more == 1 || request * terms.slack >= memory->median)
			requests[offered++] = request;
	}
	qsort(requests, offered, sizeof *requests, compare_descending);
	for (size_t i = 0; i < offered; i++)
		if (requests[i] > 0 && requests[i] <= asked &&
		    (!i || requests[i] != requests[i - 1]))
			candidates[count++] = try_request(distribution, requests[i], terms);
	return count;
}

/* Needs are typable sizes, so there are few different ones. */
struct size_class {
	amount need;
	amount seconds;
	size_t jobs;
};

struct size_classes {
	struct size_class *items;
	size_t count;
	size_t capacity;
};

static void count_in_class(struct size_classes *classes, amount need, amount seconds)
{
	size_t i = classes->count;

	while (i && classes->items[i - 1].need != need)
		i--;
	if (!i) {
		*LIST_ADD(classes) = (struct size_class){.need = need};
		i = classes->count;
	}
	classes->items[i - 1].seconds += seconds;
	classes->items[i - 1].jobs++;
}

bool what_if_split(const struct distribution *distribution, const struct policy *policy,
		   amount large, struct split *split)
{
	struct size_classes classes = {0};
	amount seconds = 0;

	*split = (struct split){.large = large};
	/* A job that has not ended may turn out to be a large one. */
	if (distribution->requirement.lacks_figures ||
	    distribution->count < distribution->requirement.jobs)
		return false;
	for (size_t i = 0; i < distribution->count; i++) {
		const struct sample sample = distribution_sample(distribution, i);
		count_in_class(&classes, or_else(sample.needed_memory, UNLIMITED),
			       node_seconds(&sample));
		seconds += node_seconds(&sample);
	}
	if (classes.count)
		qsort(classes.items, classes.count, sizeof *classes.items, compare_descending);
	amount small_seconds = seconds;
	size_t small_jobs = distribution->count;
	for (size_t i = 0; i < classes.count && small_jobs * 2 > distribution->count; i++) {
		const amount saved = (split->large - classes.items[i].need) * small_seconds;
		if (saved > split->saved)
			*split = (struct split){classes.items[i].need, split->large, saved};
		small_seconds -= classes.items[i].seconds;
		small_jobs -= classes.items[i].jobs;
	}
	free(classes.items);
	return split->saved > policy->split_saves_at_least / 100 * split->large * seconds;
}
