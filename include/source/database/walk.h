/*
 * Cuts a stretch of one of the job table's indexes into pages. The end of each page is found from
 * the index alone, so a query's work is bounded however few of its rows are wanted.
 */
#ifndef JEFF_SOURCE_DATABASE_WALK_H
#define JEFF_SOURCE_DATABASE_WALK_H

#include "source/database/catalog.h"

enum walk_index { WALK_BY_END, WALK_BY_USER, WALK_BY_ASSOCIATION, WALK_BY_ARRAY, WALK_BY_HET_JOB };

enum { WALK_KEY_LIMIT = 4 };

/* The first `length` columns of an entry; none for an open end. */
struct walk_key {
	size_t length;
	uint64_t parts[WALK_KEY_LIMIT];
};

/* Set `index` and `stretch`, and zero the rest. */
struct walk {
	enum walk_index index;
	/* A condition on the index's columns, for the alias j. */
	struct buffer stretch;
	/* The page is from `from` to just before `to`. */
	struct walk_key from;
	struct walk_key to;
	bool finished;
};

/* Makes the page at most the next `entries` of the index. */
bool walk_find_page(struct walk *walk, struct db *db, const struct cluster *cluster,
		    size_t entries);
/* "table j FORCE INDEX(...)" */
void walk_add_table(const struct walk *walk, const struct cluster *cluster, struct buffer *sql);
void walk_add_condition(const struct walk *walk, struct buffer *sql);
/* " ORDER BY ...", in the index's own order. */
void walk_add_order(const struct walk *walk, struct buffer *sql);
/* Moves past the page. */
void walk_advance(struct walk *walk);
void walk_free(struct walk *walk);

#endif
