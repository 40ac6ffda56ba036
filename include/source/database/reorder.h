/* Puts jobs that come nearly in order into order, by holding back a bounded number of them. */
#ifndef JEFF_SOURCE_DATABASE_REORDER_H
#define JEFF_SOURCE_DATABASE_REORDER_H

#include "slurm/lineup.h"
#include "source/source.h"

/* A binary heap. A zeroed struct is empty. */
struct reorder {
	struct waiting {
		struct place place;
		struct job *job;
	} * items;
	size_t count;
	size_t capacity;
	size_t bytes;
};

/* Each is false once the sink wants no more. */
bool reorder_add(struct reorder *reorder, const struct job *job, struct sink *sink);
bool reorder_flush(struct reorder *reorder, struct sink *sink);
void reorder_free(struct reorder *reorder);

#endif
