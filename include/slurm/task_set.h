/* The tasks of an array, at about two bits each where they lie close together. */
#ifndef JEFF_SLURM_TASK_SET_H
#define JEFF_SLURM_TASK_SET_H

#include "base/buffer.h"
#include "base/numbers.h"

/* A zeroed struct is empty. */
struct task_set {
	/* Each has the number of a block of 32 tasks, above a bit for each of those. */
	struct numbers blocks;
};

void task_set_add(struct task_set *set, uint32_t task);
void task_set_add_all(struct task_set *set, const struct task_set *more);
/* Must follow the last addition, before any of the next four. */
void task_set_sort(struct task_set *set);
size_t task_set_count(const struct task_set *set);
bool task_set_has(const struct task_set *set, uint32_t task);
/* Gives the tasks in order. `cursor` starts at 0. */
bool task_set_next(const struct task_set *set, uint64_t *cursor, uint32_t *task);
/* As for sbatch --array. */
void task_set_write(struct buffer *out, const struct task_set *set);
void task_set_free(struct task_set *set);

#endif
