/* Slurm keeps a row for each run and each resize of a job, and reuses ids. This finds the runs. */
#ifndef JEFF_SELECT_RUNS_H
#define JEFF_SELECT_RUNS_H

#include <stddef.h>

#include "base/arena.h"
#include "select/selection.h"
#include "slurm/job.h"

/*
 * Takes all the rows that share an id, oldest first. Joins segments, counts earlier runs, moves
 * the runs that the selection wants to the front, and returns how many those are.
 */
size_t runs_choose(struct job *rows, size_t count, const struct selection *selection,
		   struct arena *arena);
/* Whether a run that is stored as failed could have been requeued at `moment` or later. */
bool run_may_be_requeued_from(const struct job *run, amount moment);

#endif
