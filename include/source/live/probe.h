/* Samples a running job's own processes on each of its nodes, over ssh. */
#ifndef JEFF_SOURCE_LIVE_PROBE_H
#define JEFF_SOURCE_LIVE_PROBE_H

#include "base/arena.h"
#include "slurm/job.h"

/* Sets the job's samples, in the order of its node list, with everything in `arena`. */
void probe_nodes(struct job *job, struct arena *arena);

#endif
