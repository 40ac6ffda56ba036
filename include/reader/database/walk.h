/* Reads the keys in a range of one of the job table's indexes, in short index-only queries. */
#ifndef JEFF_READER_DATABASE_WALK_H
#define JEFF_READER_DATABASE_WALK_H

#include "reader/database/catalog.h"

enum walk_index {
	WALK_BY_END,
	WALK_BY_USER,
	WALK_BY_ASSOCIATION,
	WALK_BY_ID,
	WALK_BY_ARRAY,
	WALK_BY_HET_JOB,
	WALK_BY_KEY
};

enum { WALK_COLUMN_LIMIT = 4 };

/* Set `index` and `range`, and zero the rest. */
struct walk {
	enum walk_index index;
	/* A condition on the index's columns, for the alias j. */
	struct buffer range;
	/* In a scan of the table: what a row must meet for its key to be taken. */
	struct buffer test;
	/* The last entry read, once there is one. */
	uint64_t last[WALK_COLUMN_LIMIT];
	bool begun;
	bool finished;
	/* A job that ends during the walk moves ahead in the index, and must not be read twice. */
	struct numbers unfinished;
};

/* Replaces `keys` with those of about the next `count` entries, sorted. */
bool walk_read_keys(struct walk *walk, struct db *db, const struct cluster *cluster, size_t count,
		    struct numbers *keys);
/* Moves past `count` entries without sending them. With fewer left, the walk is finished. */
bool walk_skip(struct walk *walk, struct db *db, const struct cluster *cluster, size_t count);
/* From here on the table itself is read, for the entries left whose rows meet `condition`. */
void walk_become_scan(struct walk *walk, const char *condition);
void walk_free(struct walk *walk);

#endif
