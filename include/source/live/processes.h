/* What a node is asked, and what its answer means. It needs nothing there but cat and sleep. */
#ifndef JEFF_SOURCE_LIVE_PROCESSES_H
#define JEFF_SOURCE_LIVE_PROCESSES_H

#include "base/arena.h"
#include "base/numbers.h"
#include "slurm/job.h"

/* A command that reads the processes twice, a second apart, in any login shell. */
void processes_add_command(struct buffer *out, const struct numbers *pids);
/* Sets busy, memory and command from that command's output, which is changed in place. */
bool processes_read(char *output, struct node_use *node, struct arena *arena);

#endif
