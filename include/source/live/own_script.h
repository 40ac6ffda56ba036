/* What jeff can see of a job from inside its script. */
#ifndef JEFF_SOURCE_LIVE_OWN_SCRIPT_H
#define JEFF_SOURCE_LIVE_OWN_SCRIPT_H

#include "slurm/job.h"

/*
 * Without cgroups, sstat knows a program that has exited only up to its last sample, and a short
 * one not at all. If jeff runs in this job's script, or in the only task of a step, the
 * kernel's count is taken as well.
 */
void own_script_update(struct job *job, struct arena *arena);

#endif
