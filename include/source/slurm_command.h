/* Slurm's own commands, run so that the caller's environment cannot change what they print. */
#ifndef JEFF_SOURCE_SLURM_COMMAND_H
#define JEFF_SOURCE_SLURM_COMMAND_H

#include "base/child.h"

/* Starts `fixed`, which is split at blanks, followed by `more`, which may be null. */
bool slurm_command_start(struct child *child, const char *fixed, const struct words *more);
/* The same, then waits up to `seconds` and adds the lines of its output. True if it succeeded. */
bool slurm_command_lines(const char *fixed, const struct words *more, double seconds,
			 struct words *lines);

#endif
