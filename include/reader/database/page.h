/* A page is a bounded batch of jobs with their steps, fetched whole before any is handed on. */
#ifndef JEFF_READER_DATABASE_PAGE_H
#define JEFF_READER_DATABASE_PAGE_H

#include "base/arena.h"
#include "reader/database/catalog.h"

enum { PAGE_JOBS = 1998, PAGE_STEPS = 16000 };

/* A zeroed struct is an empty page. */
struct page {
	struct {
		struct job *items;
		size_t count;
		size_t capacity;
	} jobs;
	struct {
		struct step *items;
		size_t count;
		size_t capacity;
	} steps;
	struct arena arena;
	/* If not 0: a range of keys in which most of the table's rows are the page's. */
	uint64_t dense_first;
	uint64_t dense_last;
};

/* What all the queries for one cluster share. */
struct fetch {
	struct db *db;
	struct catalog *catalog;
	struct cluster *cluster;
	const struct selection *selection;
	amount now;
	/* How many jobs the next page may hold; fewer where jobs have very many steps. */
	size_t page_size;
};

/*
 * These four append the rows that the caller may see. No job is read in any other way.
 * Given `too_many`, this one stops at more rows than a page should hold, and says so there.
 */
bool page_load_ids(struct page *page, const struct fetch *fetch, uint32_t needs,
		   const struct numbers *ids, bool *too_many);
/* At most `count` rows of one id, in order, from the first that was submitted at `from` or later.
 */
bool page_load_runs(struct page *page, const struct fetch *fetch, uint32_t id, uint64_t from,
		    size_t count);
/* The rows whose keys the query `search` gives, as its column job_db_inx. */
bool page_load_found(struct page *page, const struct fetch *fetch, uint32_t needs,
		     const char *search);
/*
 * The rows with these sorted keys that meet `condition`, which may be empty. If there is `single`,
 * it says whether their ids were seen to have no other rows.
 */
bool page_load_keys(struct page *page, const struct fetch *fetch, uint32_t needs,
		    const struct numbers *keys, const char *condition, bool *single);

/* Drops the jobs whose last row has none of these sorted keys. */
void page_keep_keys(struct page *page, const struct numbers *keys);
void page_clear(struct page *page);
void page_free(struct page *page);

#endif
