/* The plan for jobs that are chosen by time, user or account. */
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
};

/* Fills the empty page, perhaps with nothing. */
bool window_next_page(struct window_plan *plan, struct fetch *fetch, struct page *page);
void window_free(struct window_plan *plan);

#endif
