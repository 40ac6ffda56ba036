/* The rows of --sort: kept as their writer rendered them, and put in order at the end. */
#ifndef JEFF_OUTPUT_ROWS_ORDER_H
#define JEFF_OUTPUT_ROWS_ORDER_H

#include "base/spool.h"
#include "output/rows/writer.h"

enum { SORT_KEY_LIMIT = 8 };

/* It lasts until the next is taken. */
struct kept_row {
	const char *bytes;
	size_t length;
	/* Null unless they were asked for. */
	const struct totals *totals;
};

/* A zeroed struct has no key. */
struct order {
	struct sort_key {
		const struct column *column;
		bool descending;
	} keys[SORT_KEY_LIMIT];
	size_t key_count;
	uint32_t needs;
	/* Only so many rows come out, and no more than twice as many are kept. */
	size_t limit;
	bool with_totals;
	struct spool kept;
	/* Once rows have been dropped: the record of the last that was not. */
	struct buffer last_kept;
	size_t taken;
	struct buffer rendered;
	struct buffer scratch[SORT_KEY_LIMIT];
};

/* Appends "User,-CPUHours". */
bool order_add_keys(struct order *order, const char *list, struct scope scope, struct error *error);
/* The limit must be above 0. A row that cannot be among the first is not even rendered. */
void order_keep(struct order *order, struct writer *writer, const struct row *row);
/* Gives the rows to show, first to last. */
bool order_take(struct order *order, struct kept_row *row);
void order_free(struct order *order);

#endif
