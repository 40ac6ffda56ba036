/* How a job ended, and whether its record is whole. */
#ifndef JEFF_ANALYSIS_USAGE_OUTCOME_H
#define JEFF_ANALYSIS_USAGE_OUTCOME_H

#include "analysis/usage/assessment.h"

/* What a shell exits with for a command that it cannot run, and for one that it cannot find. */
enum { STATUS_CANNOT_RUN = 126, STATUS_NO_COMMAND = 127 };

/* A script that asks about itself has done its work, and counts as having completed. */
bool has_ended(const struct job *job);
/* It completed, or met one of its limits. Advice starts from the latest such run. */
bool tells_of_size(const struct job *job);
/* The step that was killed for its memory, or NO_STEP. */
size_t step_out_of_memory(const struct assessment *assessment);
bool ran_out_of_memory(const struct assessment *assessment);
/* That, or it failed with its memory nearly full, which Slurm may not know for what it is. */
bool needed_more_memory(const struct assessment *assessment);
/* Percent of its memory that the busiest node held, or failing that, the whole job. */
amount fullest_memory(const struct assessment *assessment);
/* It ended on the signal that warned it of its time limit, so its state does not say TIMEOUT. */
bool ended_on_warning(const struct assessment *assessment);
bool timed_out(const struct assessment *assessment);
/* The first step that failed inside a job that completed, or NO_STEP. */
size_t failed_step(const struct assessment *assessment);
/* It ended well, and so did its steps, so what it used is all that it needs. */
bool ran_to_its_end(const struct assessment *assessment);

/* A step held just what it was given, as page cache would however much that is. */
bool filled_its_memory(const struct assessment *assessment);
bool is_incomplete(const struct assessment *assessment);
/* It ran for MinElapsed, and was measured. */
bool can_be_sized(const struct assessment *assessment);
/* The cluster would have killed it otherwise, so a figure above its memory is counted too high. */
bool is_known_to_have_fitted(const struct assessment *assessment);

#endif
