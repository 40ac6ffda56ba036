/* What one job or many asked for, what they showed, and what they would safely need next time. */
#ifndef JEFF_ANALYSIS_ADVICE_REQUIREMENT_H
#define JEFF_ANALYSIS_ADVICE_REQUIREMENT_H

#include "analysis/advice/evidence.h"
#include "analysis/advice/excuses.h"
#include "analysis/advice/same_input.h"
#include "script/workload.h"
#include "slurm/limits.h"

/* Reasons to lower nothing for the next input, whatever other runs show. */
enum hold {
	/* A job failed, was cut short, or was not fully measured. */
	HOLD_UNPROVEN = 1 << 0,
	/* Some tasks of an array are unfinished or were not chosen. They may be the large ones. */
	HOLD_PART_OF_ARRAY = 1 << 1,
	/* For time only: a job was requeued, and may have started from a checkpoint. */
	HOLD_REQUEUED = 1 << 2,
	/* Past runs that are still going have outlasted all that ended, which may be only the small
	   ones. */
	HOLD_OUTLASTED = 1 << 3,
};

/* A zeroed struct is the requirement of no jobs. */
struct requirement {
	size_t jobs;
	size_t unfinished;
	/* Some run ended with usage on record, or was killed for its limits. */
	bool has_evidence;
	/* The largest of each figure. */
	struct request asked;
	struct request_shape shape;
	/* The memory units of the job that had the fewest; `shape` has the most. */
	amount fewest_memory_units;
	amount fewest_cpus;
	/* The most that Slurm allocated, which its limits count. */
	amount given_cpus;
	amount node_count;

	/* For the same input. */
	struct sizing again;
	struct excuses excuses;

	/* Advice is for running exactly these jobs again, and the rest of this paragraph is not
	 * kept. */
	bool same_input;
	struct evidence evidence;
	unsigned holds;
	/* The doubt that more runs would not remove. */
	enum doubt lasting_doubt;
	/* Some job's memory is known only from seff, whose figure is for one step. */
	bool memory_of_one_step;
	/* There may be past runs that are not in the evidence. */
	bool past_unread;

	/* What a node is known to have held at least, in jobs whose peak is unknown. */
	amount memory_floor;
	/* A job was killed at a limit that is not known, so no option can say how much more. */
	bool killed_at_unknown_memory;
	bool killed_at_unknown_time;
	/* What such a job had on all its nodes, if that is known. */
	amount killed_total_memory;

	/* Some job has no figure to go by, so for the same input nothing may be lowered. */
	bool lacks_figures;
	bool all_node_memory;
	/* It was killed with all the memory of its nodes. */
	bool outgrew_node;
	/* It was killed at a limit that had been cut while it ran, which no request would mend. */
	bool killed_after_cut;
	/* Only one task of an array was seen. Its script serves others, which may need more. */
	bool lone_task;
	/* It had more time than it asks for, as when an administrator has extended it past a limit.
	 */
	bool was_given_more_time;
	bool heterogeneous;
	/* Of the first job; and whether another's differs. */
	struct job_place place;
	bool several_places;
	struct job_terms terms;
};

void requirement_of(const struct assessment *assessment, struct requirement *requirement);
/* Keeps the larger of each figure. */
void requirement_merge(struct requirement *into, const struct requirement *other);
/* The same where very many are kept: `into` is empty, or is for unsqueeze(). */
void requirement_merge_squeezed(struct buffer *into, const struct requirement *other);

/* For jobs that were gathered, not named. Unrelated jobs get no advice, and among the separate jobs
 * of a workload a failure is only a floor. */
void requirement_of_gathered(struct requirement *requirement, const struct workload_set *workloads);
/* Some task of an array was not seen, so nothing may be lowered. */
void requirement_hold_for_array(struct requirement *requirement);
/* Raises whatever was lowered to what was asked for. */
void sizing_keep_asked(struct sizing *sizing, const struct request *asked);

#endif
