/* What a script's commands count on, so that a smaller job could break them. */
#ifndef JEFF_SCRIPT_COMMANDS_H
#define JEFF_SCRIPT_COMMANDS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/amount.h"

enum fixed_by {
	FIXED_BY_NOTHING,
	FIXED_BY_SRUN,
	FIXED_BY_UNREAD_SRUN,
	FIXED_BY_MPI,
	FIXED_BY_THREADS,
	FIXED_BY_HEAP,
	FIXED_BY_SIZE,
	FIXED_BY_ARITHMETIC,
	FIXED_BY_FILES_IN_MEMORY,
	FIXED_BY_GPUS,
	FIXED_BY_TRES,
	FIXED_BY_FOREIGN_DIRECTIVE,
	FIXED_BY_COUNT
};

/* The first thing that fixes a resource. Its line is 0 if it is in a submit line. */
struct fixed {
	enum fixed_by by;
	uint32_t line;
};

enum { THREAD_COUNT_LIMIT = 8 };

struct commands {
	/* They include srun or an MPI launcher. */
	bool launch_tasks;
	/* They count on the job's CPUs, as those that feed a GPU do, or ask for memory of their
	 * own. */
	bool fix_cpus;
	bool fix_memory;
	struct fixed cpus;
	struct fixed memory;
	/* The first line that reads the extent of the job's array, as one that shares out work
	 * does; or 0. */
	uint32_t array_extent_line;
	/* The different numbers that look like counts of threads, up to the first 0. */
	struct {
		uint32_t count;
		uint32_t line;
	} threads[THREAD_COUNT_LIMIT];
};

static inline void commands_fix_cpus(struct commands *commands, enum fixed_by by, uint32_t line)
{
	if (!commands->fix_cpus)
		commands->cpus = (struct fixed){by, line};
	commands->fix_cpus = true;
}

static inline void commands_fix_memory(struct commands *commands, enum fixed_by by, uint32_t line)
{
	if (!commands->fix_memory)
		commands->memory = (struct fixed){by, line};
	commands->fix_memory = true;
}

#endif
