/* Turns a page's rows into runs with their steps. */
#ifndef JEFF_READER_DATABASE_PAGE_RUNS_H
#define JEFF_READER_DATABASE_PAGE_RUNS_H

#include "reader/database/page.h"

enum fetched { FETCH_FAILED, FETCH_DONE, FETCH_TOO_MANY_STEPS };

/*
 * Fetches the steps, and keeps the runs that the selection wants. With too many steps, it empties
 * the page and lowers the page size.
 */
enum fetched page_finish(struct page *page, struct fetch *fetch);

#endif
