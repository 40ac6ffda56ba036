/* Gathers rows that have the same values in some columns. */
#ifndef JEFF_OUTPUT_ROWS_GROUPING_H
#define JEFF_OUTPUT_ROWS_GROUPING_H

#include "base/numbering.h"
#include "output/rows/column_list.h"
#include "script/workload.h"

/* Set `keys` and the two `with_` flags, and zero the rest. */
struct grouping {
	/* Borrowed. */
	struct column_list keys;
	/* Only if advice is shown, as there can be very many groups. */
	bool with_requirements;
	bool with_medians;
	/* Of the keys. Until they are sorted, the groups are in that order. */
	struct numbering numbering;
	struct {
		struct group **items;
		size_t count;
		size_t capacity;
	} groups;
	struct hostlist nodes;
	struct buffer key;
	struct buffer scratch;
};

/* The row must have its totals, and its requirement if those are kept. A key of nodes or findings
 * changes the row's totals and waste. */
void grouping_add(struct grouping *grouping, struct row *row);
/* By key, so that ties come out the same from every source. No row may be added after it. */
void grouping_sort(struct grouping *grouping);
void grouping_row(const struct grouping *grouping, size_t index, const struct policy *policy,
		  struct row *row);
/* Empty unless requirements are kept. */
const struct workload_set *grouping_workloads(const struct grouping *grouping, size_t index);
void grouping_free(struct grouping *grouping);

#endif
