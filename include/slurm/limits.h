#ifndef JEFF_SLURM_LIMITS_H
#define JEFF_SLURM_LIMITS_H

#include "base/amount.h"

/* The most that a partition gives a job. Either may be unknown. */
struct partition_limits {
	amount time;
	amount node_memory;
};

#endif
