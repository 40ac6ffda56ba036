/* Which of its nodes, CPUs and GPUs a job left idle. */
#ifndef JEFF_ANALYSIS_USAGE_IDLENESS_H
#define JEFF_ANALYSIS_USAGE_IDLENESS_H

#include "analysis/usage/assessment.h"

bool has_idle_nodes(const struct assessment *assessment);
/* The CPUs that it could have kept busy, and those that it did. */
amount usable_cpus(const struct assessment *assessment);
amount busy_cpus(const struct assessment *assessment);
/* It was fully measured, and did next to no work. */
bool may_have_hung(const struct assessment *assessment);
/* The whole CPUs that would have done its work. */
amount needed_cpus(const struct assessment *assessment);

enum gpu_idleness {
	GPUS_NOT_IDLE,
	/* In these three, all of them did little. */
	GPUS_LOW_MEAN,
	GPUS_LOW_PEAK,
	GPUS_WITHOUT_CPU_WORK,
	/* In these, some did the work, and fewer would do. */
	GPUS_SOME_UNUSED,
	GPUS_FIT_ON_FEWER,
	GPUS_TASK_WITHOUT,
};

struct idle_gpus {
	enum gpu_idleness proof;
	/* How many would have done, and the part of their time that was surely idle, from 0 to 1.
	 * That is unknown where a fault of Slurm's could explain the figures. */
	amount needed;
	amount share;
};

struct idle_gpus idle_gpus_of(const struct assessment *assessment);
bool has_idle_gpus(const struct assessment *assessment);
/* The figures are of all its GPUs and all its steps. */
bool gpus_were_judged(const struct assessment *assessment);
/* They stayed low while every CPU was busy. */
bool has_starved_gpus(const struct assessment *assessment);
bool has_idle_cpus(const struct assessment *assessment);
/* And no CPU time can have been lost with a program that Slurm killed. */
bool surely_has_idle_cpus(const struct assessment *assessment);

#endif
