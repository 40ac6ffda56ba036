/* A page is a bounded batch of jobs with their steps, fetched whole before any is handed on. */
#ifndef JEFF_SOURCE_DATABASE_PAGE_H
#define JEFF_SOURCE_DATABASE_PAGE_H

#include "base/arena.h"
#include "source/database/catalog.h"
#include "source/database/walk.h"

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
	/* Its jobs are tasks of one array, and only roughly in order. */
	bool rough;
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

enum fetched { FETCH_FAILED, FETCH_DONE, FETCH_TOO_MANY_STEPS };

/*
 * Appends the rows of the walk's page, if there is a walk, that meet `condition` and that the
 * caller may see. Every job that leaves the database comes through here.
 */
bool page_load_jobs(struct page *page, const struct fetch *fetch, uint32_t needs,
		    const struct walk *walk, const char *condition);
/* The same for the rows whose `column` has one of `values`. */
bool page_load_jobs_in(struct page *page, const struct fetch *fetch, uint32_t needs,
		       const char *column, const struct numbers *values);
/* By id, and then oldest first. */
void page_sort_rows(struct page *page);
/*
 * Fetches the steps, and turns the rows into the runs that the selection wants. Naming the walk
 * from which most of the jobs came is faster. With too many steps, it lowers the page size.
 */
enum fetched page_finish(struct page *page, struct fetch *fetch, const struct walk *walk);
void page_clear(struct page *page);
void page_free(struct page *page);

#endif
