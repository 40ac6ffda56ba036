/* Jobs that were seen in a window, but must be read again by id to have all their runs and steps.
 */
#ifndef JEFF_SOURCE_SACCT_DEFERRED_JOBS_H
#define JEFF_SOURCE_SACCT_DEFERRED_JOBS_H

#include "source/sacct/call.h"

struct deferred_list {
	/* For each job, what sacct is asked for, and a key of its cluster and id. */
	struct words names;
	struct numbers keys;
	/* If known, runs that ended before this need no steps. */
	amount since;
};

struct deferred_jobs {
	struct sacct_request *request;
	struct deferred_list whole;
	struct deferred_list often_requeued;
	/* The keys of the call in hand, and of those before it. */
	struct numbers awaited;
	struct numbers asked;
};

struct deferred_jobs deferred_jobs_for(struct sacct_request *request);
/* `rows` are those of one id that the window has. */
void deferred_jobs_add(struct deferred_jobs *deferred, const struct job *rows, size_t count);
/* Hands them on to the request's sink. This takes over the collector's `skip`. */
bool deferred_jobs_read(struct deferred_jobs *deferred);
/* Frees what it holds, and leaves it empty. */
void deferred_jobs_clear(struct deferred_jobs *deferred);

#endif
