/* What one step used, allowing for values that Slurm lost or stored wrongly. */
#ifndef JEFF_ANALYSIS_USAGE_STEPS_H
#define JEFF_ANALYSIS_USAGE_STEPS_H

#include "slurm/job.h"

/* Whether user plus system time is there and believable. */
bool step_counted_cpu_is_sound(const struct job *job, const struct step *step);
/* Microseconds: user plus system time, or the sampled total where Slurm lost that. */
amount step_cpu(const struct job *job, const struct step *step);
/* As recorded, or as the kind of step implies. */
amount step_tasks(const struct job *job, const struct step *step);
/* The sum of its tasks' peaks. Unknown if it was not sampled, or has no task count. */
amount step_memory(const struct job *job, const struct step *step);
/* The least that it can be, where only the largest of several tasks is known. */
amount step_memory_floor(const struct job *job, const struct step *step);
/* As recorded; or one, if the job has one CPU or its script has them all. */
amount job_nodes(const struct job *job);

/* The step is lent only for the call. */
typedef void step_visitor(void *context, const struct step *step, int sign);

/*
 * Calls `visit` with +1 as each step starts and -1 as it ends, in order of time. Steps that span
 * the job start first and never end. False, with no call, if the order cannot be known.
 */
bool steps_sweep(const struct job *job, step_visitor *visit, void *context);

#endif
