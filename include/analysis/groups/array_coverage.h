/* Whether the tasks that were seen are all that an array's script serves. */
#ifndef JEFF_ANALYSIS_GROUPS_ARRAY_COVERAGE_H
#define JEFF_ANALYSIS_GROUPS_ARRAY_COVERAGE_H

#include "analysis/advice/requirement.h"
#include "slurm/task_set.h"

/* A zeroed struct has seen no task. */
struct array_coverage {
	struct task_set tasks;
	/* The --array of the script, else of the submit line; empty if neither tells. */
	struct buffer range;
};

/* Any job may be given; only the tasks of arrays count. */
void array_coverage_add(struct array_coverage *coverage, const struct assessment *assessment);
/* If a task is missing, makes the requirement lower nothing and returns true. With no range to go
 * by, only `pasted` text can have gaps. */
bool array_coverage_hold(struct array_coverage *coverage, bool pasted,
			 struct requirement *requirement);
void array_coverage_free(struct array_coverage *coverage);

#endif
