/* The other rows of the ids that have several: requeued and resized jobs, and reused ids. */
#ifndef JEFF_READER_DATABASE_REPEATED_IDS_H
#define JEFF_READER_DATABASE_REPEATED_IDS_H

#include "reader/database/many_runs.h"

/* What is known so far about one cluster. A zeroed struct knows nothing. */
struct repeated_ids {
	/* The blocks of ids that have been searched whole, and the ids in them with a few rows. */
	struct numbers blocks;
	struct numbers few;
	/* Counting these again would be slow, so they are kept however they were found. */
	struct numbers many;
	struct many_runs counts;
};

/* Adds to the page the other rows of its ids, wherever they lie. */
bool repeated_ids_complete(struct repeated_ids *known_ids, const struct fetch *fetch,
			   struct page *page);
void repeated_ids_free(struct repeated_ids *known_ids);

#endif
