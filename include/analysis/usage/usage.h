/* The one calculation: every view and format takes its figures from here. */
#ifndef JEFF_ANALYSIS_USAGE_USAGE_H
#define JEFF_ANALYSIS_USAGE_USAGE_H

#include "analysis/usage/peaks.h"
#include "config/policy.h"
#include "slurm/job.h"

/* Why figures that are known may be too low. */
enum shortfall {
	SHORT_OF_NOTHING,
	SHORT_OF_USAGE,
	SHORT_OF_STEPS,
	SHORT_OF_DIGITS,
	SHORT_OF_END,
	SHORT_OF_COUNTED_CPU,
	SHORT_OF_NODES
};

/* Times are seconds, sizes bytes, and efficiencies percent. */
struct usage {
	amount total_cpu;
	amount user_cpu;
	amount system_cpu;
	amount cpu_time;
	amount cpu_efficiency;
	amount time_efficiency;

	amount allocated_memory;
	amount max_rss;
	amount memory_used;
	/* The least that memory_used can be, which may be known where that is not. */
	amount memory_floor;
	amount memory_efficiency;
	struct peaks peaks;
	amount node_memory_efficiency;
	/* From jobstats, which leaves out page cache. */
	amount node_memory_without_cache;
	/* The steps that gave max_rss and memory_used, or NO_STEP. */
	size_t max_rss_step;
	size_t largest_step;

	amount gpus;
	amount gpu_peak;
	amount gpu_efficiency;
	/* From jobstats: how many GPUs have a mean, and how many of those means are 0. */
	amount gpus_with_mean;
	amount unused_gpus;
	amount gpu_memory;

	amount max_virtual_memory;
	amount disk_read;
	amount disk_written;
	amount energy;
	/* Of the widest step. */
	amount tasks;

	enum shortfall shortfall;
	/* How many steps have no usage. */
	size_t unreported_steps;
	/* A step used memory, and its number of tasks is not known. */
	bool lacks_task_count;
	/* memory_used takes each of a step's tasks to be as large as the largest. */
	bool memory_is_ceiling;
	/* Every sample was 0, which no program holds. */
	bool sampled_no_memory;
	/* memory_used is seff's for several CPUs. It is of one step, so the job may have held more.
	 */
	bool memory_of_one_step;
	bool live;
};

extern const struct usage usage_unknown;

/* `needs` only saves work: a figure that it covers is the same whatever else it covers. */
void usage_of(const struct job *job, uint32_t needs, const struct policy *policy,
	      struct usage *usage);
/* sacct's total is for the CPUs that were asked for, and more CPUs may have brought more. */
bool request_may_have_grown(const struct job *job);
/* On all its nodes: as Slurm recorded it, or else as the request implies. */
amount job_allocated_memory(const struct job *job);
bool usage_is_measured(const struct usage *usage);
/* TotalCPU is rounded to the second first, as seff does. */
amount usage_cpu_efficiency(amount total_cpu, amount cpu_time);

#endif
