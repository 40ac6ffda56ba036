/*
 * scrontab gives every run of an entry the same id, so one id can have 100,000 rows. Those are
 * never read together: each page gets only the rows next to its own.
 */
#ifndef JEFF_READER_DATABASE_MANY_RUNS_H
#define JEFF_READER_DATABASE_MANY_RUNS_H

#include "reader/database/page.h"

/* How many rows each id has before some moment, as last counted. A zeroed struct knows none. */
struct many_runs {
	struct run_count *items;
	size_t count;
	size_t capacity;
};

/* Adds what runs_choose() needs to judge the page's rows of that id. Other rows come with them. */
bool many_runs_add_neighbours(struct many_runs *counts, const struct fetch *fetch,
			      struct page *page, uint32_t id);
void many_runs_free(struct many_runs *counts);

#endif
