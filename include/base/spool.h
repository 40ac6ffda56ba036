/*
 * Puts any number of records in order in little memory. Beyond a few megabytes they wait in a
 * temporary file with no name, as sorted batches that are then merged. If that file cannot be
 * written, they stay in memory.
 */
#ifndef JEFF_BASE_SPOOL_H
#define JEFF_BASE_SPOOL_H

#include "base/buffer.h"
#include "base/numbers.h"

/* Set `compare` and `context`, and zero the rest. Equal records keep their order. */
struct spool {
	int (*compare)(const void *a, const void *b, const void *context);
	const void *context;
	size_t count;
	/* The latest records, and where each starts. */
	struct buffer held;
	struct numbers starts;
	struct {
		struct spool_batch *items;
		size_t count;
		size_t capacity;
	} batches;
	/* Keeps the record last taken while its batch reads on. */
	struct buffer spare;
	int file;
	bool has_file;
	bool file_is_full;
	bool merging;
	/* The errno with which reading the file back failed, or 0. */
	int failure;
};

/* Append the record to the buffer that this gives. It must hold no pointer that `compare` uses. */
struct buffer *spool_begin_record(struct spool *spool);
void spool_end_record(struct spool *spool);
/* The next in order, at a multiple of 8, or null. It lasts until the next is taken. */
void *spool_take(struct spool *spool);
/* After spool_take(): the record that follows, or null. */
const void *spool_peek(const struct spool *spool);
/* False if spool_take() gave null before the end. */
bool spool_was_whole(const struct spool *spool, struct error *error);
void spool_free(struct spool *spool);

#endif
