/* Jobs whose end slurmdbd never heard of, so that they seem to run for ever. */
#ifndef JEFF_SOURCE_RUNAWAY_H
#define JEFF_SOURCE_RUNAWAY_H

#include "config/policy.h"
#include "slurm/job.h"
#include "source/facts/cluster_facts.h"

/* `facts` is null for a paste. They are asked only about a job that is far past its limit. */
bool is_runaway(const struct job *job, const struct policy *policy, struct cluster_facts *facts);
/* A copy that claims no run time; release it with free(). It may use `arena` too. */
struct job *runaway_copy(const struct job *job, struct arena *arena);

#endif
