/*
 * Queries for a sorted list of keys or ids. The server gives a query one thread, so a long list is
 * halved between two connections.
 */
#ifndef JEFF_READER_DATABASE_KEYS_H
#define JEFF_READER_DATABASE_KEYS_H

#include "reader/database/catalog.h"

struct key_list {
	const char *column;
	/* There must be some. */
	const struct numbers *keys;
	/* The rows between them are read too. */
	bool as_range;
};

/* The list of these keys of the job table, for the alias j: a range if that costs less. */
bool keys_of_jobs(struct db *db, const struct cluster *cluster, const struct numbers *keys,
		  struct key_list *list);
/*
 * Runs the query that `db->sql` begins, which goes on with the list's condition and `rest`. A
 * LIMIT there holds for each half. The rows of the first half come first.
 */
bool keys_query(struct db *db, struct key_list list, const char *rest, db_row_reader *reader,
		void *context);
/* Appends, in order, those of the job table's keys whose rows meet `condition`. */
bool keys_sift(struct db *db, const struct cluster *cluster, const struct numbers *keys,
	       const char *condition, struct numbers *passed);

#endif
