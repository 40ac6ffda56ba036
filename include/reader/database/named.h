/* The plan for jobs that are named by id, on one cluster. */
#ifndef JEFF_READER_DATABASE_NAMED_H
#define JEFF_READER_DATABASE_NAMED_H

#include "reader/database/many_runs.h"
#include "select/job_order.h"

/* A zeroed struct is at the first id. */
struct named_plan {
	/* The batch of the selection's ids that is under way. */
	size_t first_id;
	size_t end_id;
	/* The batch's rows in order, and how many have been fetched. */
	struct job_order order;
	size_t fetched;
	struct many_runs counts;
	bool finished;
};

/* Fills the empty page, perhaps with nothing. */
bool named_next_page(struct named_plan *plan, struct fetch *fetch, struct page *page);
void named_free(struct named_plan *plan);

#endif
