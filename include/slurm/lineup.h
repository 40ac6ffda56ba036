/* Puts named jobs in order: ids as given, then tasks or components by number, then runs by age. */
#ifndef JEFF_SLURM_LINEUP_H
#define JEFF_SLURM_LINEUP_H

#include <stddef.h>
#include <stdint.h>

#include "slurm/job.h"
#include "slurm/selection.h"

/* Small, because a source holds one for each task of an array. */
struct place {
	uint32_t rank;
	uint32_t member;
	uint32_t id;
	uint32_t submit;
	/* The array or heterogeneous job that it belongs to, or 0. */
	uint32_t family;
	uint32_t uid;
	/* The caller's way back to the job. */
	uint64_t handle;
};

struct lineup {
	struct place *items;
	size_t count;
	size_t capacity;
};

struct place lineup_place(const struct job *job, uint32_t rank, uint64_t handle);
int lineup_compare(const struct place *a, const struct place *b);
/* Sorts, and unless every run is wanted drops the members of an older job with a reused id. */
void lineup_sort(struct lineup *lineup, const struct selection *selection);
void lineup_free(struct lineup *lineup);

#endif
