/* Which of a job's nodes each step ran on, and what share of the job each node has. */
#ifndef JEFF_ANALYSIS_USAGE_PLACEMENT_H
#define JEFF_ANALYSIS_USAGE_PLACEMENT_H

#include "base/numbers.h"
#include "slurm/hostlist.h"
#include "slurm/job.h"

struct placement {
	const struct job *job;
	/* 0 if the number of nodes is unknown. */
	size_t count;
	/* The batch step's allocation gives its node's share; the rest is split evenly. */
	size_t batch_node;
	struct allocation batch_share;
	struct allocation other_share;
	bool shares_known;
	/* Expanded only when a step's nodes must be looked up in it. */
	struct hostlist names;
	/* The nodes of the step last placed, and its list of them. */
	struct numbers nodes;
	const char *placed;
	/* A step on only some nodes did not say which, and was put on the first ones. */
	bool guessed;
	struct hostlist step_names;
};

void placement_init(struct placement *placement, const struct job *job, amount job_memory);
const struct allocation *placement_share(const struct placement *placement, size_t node);
/* Fills `nodes`. */
void placement_place(struct placement *placement, const struct step *step);
/* False if the job's nodes are not named; else `names` is ready. */
bool placement_has_names(struct placement *placement);
void placement_free(struct placement *placement);

#endif
