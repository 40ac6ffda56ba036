/* Runs sstat for many jobs in few calls, none of which can hang. */
#ifndef JEFF_SOURCE_LIVE_SSTAT_CALLS_H
#define JEFF_SOURCE_LIVE_SSTAT_CALLS_H

#include "base/buffer.h"
#include "base/numbers.h"
#include "slurm/job.h"

enum sstat_division {
	SSTAT_FEW_CALLS,
	/* sstat asks one job after another, so a silent node holds up the rest of its call. */
	SSTAT_CALL_BY_NODE,
};

struct sstat_answer {
	/* Whole lines only, from calls that were stopped too. */
	struct buffer text;
	/* The raw ids of the jobs whose call failed or was stopped, sorted. */
	struct numbers cut_short;
	bool timed_out;
};

/* `options` choose what is printed, and are split at blanks. */
struct sstat_answer sstat_ask(const char *options, struct job *const *jobs, size_t count,
			      enum sstat_division division);
void sstat_answer_free(struct sstat_answer *answer);

#endif
