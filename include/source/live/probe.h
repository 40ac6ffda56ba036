/* Samples running jobs' own processes on each of their nodes. */
#ifndef JEFF_SOURCE_LIVE_PROBE_H
#define JEFF_SOURCE_LIVE_PROBE_H

#include "base/arena.h"
#include "slurm/job.h"

/* Sets each job's samples, in the order of its node list, with everything in `arena`. */
void probe_nodes(struct job *const *jobs, size_t count, struct arena *arena);

#endif
