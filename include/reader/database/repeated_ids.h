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
	/* A join for the other rows has met too many, so from now on they are counted. */
	bool too_many_to_join;
};

/* Fills the empty page as page_load_keys() does, and adds the other rows of its ids. */
bool repeated_ids_load_keys(struct repeated_ids *known_ids, const struct fetch *fetch,
			    struct page *page, const struct numbers *keys, const char *condition);
void repeated_ids_free(struct repeated_ids *known_ids);

#endif
