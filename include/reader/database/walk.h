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
	WALK_BY_HET_JOB
};

enum { WALK_COLUMN_LIMIT = 4 };

/* Set `index` and `range`, and zero the rest. */
struct walk {
	enum walk_index index;
	/* A condition on the index's columns, for the alias j. */
	struct buffer range;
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
bool walk_is_longer_than(const struct walk *walk, struct db *db, const struct cluster *cluster,
			 size_t count, bool *longer);
void walk_free(struct walk *walk);

#endif
