/* Sets of array tasks, written as for sbatch --array: "1-9,12,20-40:2". */
#ifndef JEFF_SLURM_TASKS_H
#define JEFF_SLURM_TASKS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/numbers.h"

/* The highest task number that Slurm allows. */
enum { ARRAY_TASK_LIMIT = 4000000 };

struct task_range {
	uint32_t first;
	uint32_t last;
	uint32_t stride;
};

/* Reads one range, and the comma after it if another follows. */
bool tasks_scan(const char **cursor, struct task_range *range);
bool tasks_range_contains(struct task_range range, uint32_t task);
/* Whether the written set, which is in order as Slurm writes it, has a task in `range`. */
bool tasks_meet(const char *set, struct task_range range);
uint64_t tasks_count(const char *set);
/* "3-7", or "3". */
void tasks_add_range(struct buffer *out, uint64_t first, uint64_t last);
/* Writes sorted task numbers as a set. */
void tasks_add(struct buffer *out, const struct numbers *tasks);
/* Writes the database's hexadecimal mask as sacct does, and any other text as it is. */
void tasks_add_mask(struct buffer *out, const char *mask);

#endif
