/* One bounded query for a user's jobs that ended nearest to a moment, such as a job's past runs. */
#ifndef JEFF_READER_DATABASE_NEAR_H
#define JEFF_READER_DATABASE_NEAR_H

#include "reader/database/page.h"

/* `range` is of the index of users and end times. `condition` is on the rows, and may be empty. */
bool near_load(struct page *page, const struct fetch *fetch, const char *range,
	       const char *condition);

#endif
