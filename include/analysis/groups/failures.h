/* The tasks of an array that ended badly, by cause. */
#ifndef JEFF_ANALYSIS_GROUPS_FAILURES_H
#define JEFF_ANALYSIS_GROUPS_FAILURES_H

#include "analysis/advice/requirement.h"
#include "slurm/task_set.h"

enum failure {
	FAILURE_NONE,
	FAILURE_MEMORY,
	FAILURE_TIME,
	/* It lost its node or was preempted, and may simply run again. */
	FAILURE_INTERRUPTED,
	FAILURE_CANCELLED,
	FAILURE_OTHER,
	FAILURE_COUNT
};

/* A zeroed struct has none. */
struct failures {
	struct task_set tasks[FAILURE_COUNT];
	/* Of the tasks of each cause that a larger request would mend. */
	struct requirement out_of_memory;
	struct requirement out_of_time;
};

enum failure failure_of(const struct assessment *assessment);
void failures_add(struct failures *failures, const struct assessment *assessment,
		  const struct requirement *requirement);
/* "--array=1-3,7%2" for the tasks of these causes, given as bits. Returns how many they are; with
 * none it adds nothing. */
size_t failures_add_array_option(struct buffer *out, const struct failures *failures,
				 unsigned causes, amount throttle);
void failures_free(struct failures *failures);

#endif
