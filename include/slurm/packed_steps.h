/*
 * A batch of steps in about a sixth of their size. Neighbouring steps are much alike, so each keeps
 * only the bits in which the batch's steps differ. Nothing is lost, and no field is treated by
 * name.
 */
#ifndef JEFF_SLURM_PACKED_STEPS_H
#define JEFF_SLURM_PACKED_STEPS_H

#include "slurm/job.h"

enum { BATCH_STEPS = 128 };

#define STEP_TEXTS(step)                                                                           \
	{                                                                                          \
		&(step)->name, &(step)->node_list, &(step)->max_rss_node,                          \
			&(step)->busiest_task_node, &(step)->idlest_task_node,                     \
			&(step)->submit_line                                                       \
	}

/* It holds its texts and no pointer, so it can be moved to any multiple of 8. */
struct packed_steps;

/* Room for BATCH_STEPS steps that are being added or changed. */
struct open_batch {
	/* The arena as it was before this was taken from it. */
	struct arena before;
	struct step steps[BATCH_STEPS];
};

/* Some of a job's steps beyond PLAIN_STEPS. One of the two is null. */
struct step_batch {
	const struct packed_steps *packed;
	struct open_batch *open;
};

/* Appends from 1 to BATCH_STEPS steps. The length of `out` must be a multiple of 8, and stays so.
 */
void packed_steps_add(struct buffer *out, const struct step *steps, size_t count);
size_t packed_steps_size(const struct packed_steps *packed);
bool packed_steps_are_usual(const struct packed_steps *packed);
/* Its texts point into `packed`. */
void packed_steps_get(const struct packed_steps *packed, size_t index, struct step *step);

/* How many batches a job of so many steps has. */
static inline size_t batches_for(size_t step_count)
{
	return step_count > PLAIN_STEPS ? (step_count - PLAIN_STEPS - 1) / BATCH_STEPS + 1 : 0;
}

static inline size_t steps_in_batch(const struct job *job, size_t batch)
{
	const size_t left = job->step_count - PLAIN_STEPS - batch * BATCH_STEPS;

	return left < BATCH_STEPS ? left : BATCH_STEPS;
}

#endif
