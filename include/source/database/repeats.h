/* Finds the job ids that have several rows: requeued and resized jobs, and reused ids. */
#ifndef JEFF_SOURCE_DATABASE_REPEATS_H
#define JEFF_SOURCE_DATABASE_REPEATS_H

#include "source/database/page.h"

/* What is known so far about one cluster. A zeroed struct knows nothing. */
struct repeats {
	/* The blocks of ids that have been searched whole, and what was found in them. */
	struct numbers blocks;
	struct numbers found;
};

/* Adds those of the sorted `ids` that repeat to `repeated`, sorted. */
bool repeats_find(struct repeats *repeats, const struct fetch *fetch, const struct numbers *ids,
		  struct numbers *repeated);
void repeats_free(struct repeats *repeats);

#endif
