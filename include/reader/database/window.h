/* The plan for jobs that are chosen by time, user or account. */
#ifndef JEFF_READER_DATABASE_WINDOW_H
#define JEFF_READER_DATABASE_WINDOW_H

#include "reader/database/page.h"
#include "reader/database/repeated_ids.h"
#include "reader/database/walk.h"

/* A zeroed struct is at the start. */
struct window_plan {
	bool begun;
	bool finished;
	struct walk walk;
	/* What the server can test beyond the index. */
	struct buffer condition;
	/* The part of it that names associations, if the walk is by end time. */
	struct buffer associations;
	struct repeated_ids repeated_ids;
	/* The walk's latest keys, and how many of them have been fetched. */
	struct numbers keys;
	size_t fetched;
	/* Few of the last rows that were tried met the condition. */
	bool thin;
	/* The keys that are left are all of rows that meet it. */
	bool sifted;
};

/* Fills the empty page, perhaps with nothing. */
bool window_next_page(struct window_plan *plan, struct fetch *fetch, struct page *page);
void window_free(struct window_plan *plan);

#endif
