/* The plan that walks one index: for jobs chosen by time, user or account, and for a large array.
 */
#ifndef JEFF_SOURCE_DATABASE_WINDOW_H
#define JEFF_SOURCE_DATABASE_WINDOW_H

#include "source/database/page.h"
#include "source/database/repeats.h"

/* A zeroed struct is at the start. */
struct window_plan {
	bool begun;
	bool finished;
	struct walk walk;
	/* What the server can test beyond the index. */
	struct buffer condition;
	struct repeats repeats;
	/* Unfinished jobs come first in the index, and come again if they end during the listing.
	 */
	struct numbers unfinished;
	/* The array that is walked, or 0. */
	uint32_t array;
};

/* Starts a zeroed plan on the tasks of an array, in the order in which Slurm first stored them. */
void window_begin_array(struct window_plan *plan, uint32_t array);
/* Fills the empty page, perhaps with nothing. */
bool window_next_page(struct window_plan *plan, struct fetch *fetch, struct page *page);
void window_free(struct window_plan *plan);

#endif
