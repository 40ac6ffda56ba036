/* How use is spread over many jobs, such as the tasks of an array. */
#ifndef JEFF_ANALYSIS_GROUPS_DISTRIBUTION_H
#define JEFF_ANALYSIS_GROUPS_DISTRIBUTION_H

#include "analysis/advice/requirement.h"
#include "analysis/findings/findings.h"
#include "analysis/groups/failures.h"
#include "analysis/groups/totals.h"
#include "base/numbering.h"

enum measure { MEASURE_MEMORY, MEASURE_TIME, MEASURE_CPU, MEASURE_COUNT };

/* Tenths of the request, and then everything above it. */
enum { BIN_COUNT = 11 };

/* Of a job that ran and ended. A float is exact to a KiB in 16 GiB. */
struct sample {
	/* The array and task, or the job and NOT_A_MEMBER. */
	uint32_t id;
	uint32_t task;
	/* Bytes on its busiest node, seconds, and percent. */
	float of[MEASURE_COUNT];
	/* The memory per node that it was given, and that it would safely do with. */
	float allocated_memory;
	float needed_memory;
	float nodes;
	bool failed;
	bool out_of_memory;
};

struct distribution {
	/* Read with distribution_sample(). */
	struct kept_sample *items;
	size_t count;
	size_t capacity;
	struct numbering sample_kinds;
	/* A row that stands for many pending tasks counts as that many. */
	uint64_t states[STATE_COUNT];
	uint64_t bins[MEASURE_COUNT][BIN_COUNT];
	uint64_t too_short;
	/* How many jobs have each finding. */
	uint64_t findings[REMARK_COUNT];
	/* The array that all the jobs are tasks of, or 0, and its tasks that ended badly. */
	uint32_t array;
	struct failures failures;
	struct totals totals;
	struct requirement requirement;
};

struct percentiles {
	size_t count;
	amount least;
	amount median;
	amount p90;
	amount p95;
	amount most;
};

void distribution_init(struct distribution *distribution);
/* Whether all its jobs are tasks of the same array as this one, on the same cluster. */
bool distribution_is_of_array(const struct distribution *distribution, const struct job *job);
void distribution_add(struct distribution *distribution, const struct assessment *assessment,
		      const struct findings *findings, const struct totals *totals,
		      const struct requirement *requirement);
struct sample distribution_sample(const struct distribution *distribution, size_t index);
/* Sorts the samples by the measure, the unknown last, and gives the nearest ranks. */
struct percentiles distribution_sort(struct distribution *distribution, enum measure measure);
/* "123_4", "123" */
void sample_add_id(struct buffer *out, const struct sample *sample);
void distribution_free(struct distribution *distribution);

#endif
