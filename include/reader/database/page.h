/* A page is a bounded batch of jobs with their steps, fetched whole before any is handed on. */
#ifndef JEFF_READER_DATABASE_PAGE_H
#define JEFF_READER_DATABASE_PAGE_H

#include "base/arena.h"
#include "reader/database/keys.h"
#include "reader/database/rows.h"

enum { PAGE_JOBS = 1998, PAGE_STEPS = 16000 };
/* An id with more rows than this has many runs. */
enum { FEW_RUNS = 64 };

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
 * These five append the rows that the caller may see. No job is read in any other way.
 * Given `too_many`, this one stops at more rows than a page should hold, and says so there.
 */
bool page_load_ids(struct page *page, const struct fetch *fetch, uint32_t needs,
		   const struct numbers *ids, bool *too_many);
/* At most `count` rows of one id, in order, from the first that was submitted at `from` or later.
 */
bool page_load_runs(struct page *page, const struct fetch *fetch, uint32_t id, uint64_t from,
		    size_t count);
/* The rows whose keys the query `search` gives, as its column job_db_inx. */
bool page_load_found(struct page *page, const struct fetch *fetch, const char *search);
/* The rows with these sorted keys that meet `condition`, which may be empty. */
bool page_load_keys(struct page *page, const struct fetch *fetch, uint32_t needs,
		    const struct numbers *keys, const char *condition);
/*
 * The same for a list. Given `repeats`, a row comes once for each other row that its id has, if
 * there are any, and each time the id is added there. That stops at FEW_RUNS rows more than keys.
 */
bool page_load_list(struct page *page, const struct fetch *fetch, uint32_t needs,
		    struct key_list list, const char *condition, struct numbers *repeats);

/* Drops the jobs whose last row has none of these sorted keys. */
void page_keep_keys(struct page *page, const struct numbers *keys);
/* Drops the rows of these sorted ids. */
void page_drop_ids(struct page *page, const struct numbers *ids);
/* How rows are read into this page. */
struct row_shape page_row_shape(struct page *page, const struct fetch *fetch);
void page_clear(struct page *page);
void page_free(struct page *page);

#endif
