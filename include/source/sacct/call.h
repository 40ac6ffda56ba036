/* Runs sacct, and hands what it prints to the request's assembly. */
#ifndef JEFF_SOURCE_SACCT_CALL_H
#define JEFF_SOURCE_SACCT_CALL_H

#include "select/source.h"
#include "source/sacct/assembly.h"
#include "source/sacct/layout.h"

enum { SACCT_IDS_AT_ONCE = 1000 };

/* What is remembered from one read to the next. */
struct sacct_source {
	struct source source;
	/* The recent fields that this site's sacct has refused. */
	uint64_t refused;
	/* What MaxQueryTimeRange is thought to allow, once a window has been refused. Else 0. */
	amount widest_window;
};

/* One read, which may take several calls. */
struct sacct_request {
	struct sacct_source *source;
	const struct selection *selection;
	struct assembly assembly;
	struct layout layout;
	/* The cluster to ask now; null for all the selected ones. */
	const char *cluster;
	/* If not null, the array tasks that come are noted here, by sacct_task_key(). */
	struct numbers *tasks;
	bool wants_no_steps;
	bool wants_only_ranges;
	struct error *error;
};

static inline uint64_t sacct_task_key(uint64_t array, uint32_t task)
{
	return array << 32 | task;
}

/* sacct knows no globs and strips quotes, so such lists are left to jeff. */
bool sacct_takes_list(const struct words *names);
/* Adds the option with these names, if there are any and sacct takes them. */
void sacct_add_list(struct words *arguments, const char *option, const struct words *names);
void sacct_add_moment(struct words *arguments, const char *option, amount moment);
bool sacct_call(struct sacct_request *request, const struct words *filters);

#endif
