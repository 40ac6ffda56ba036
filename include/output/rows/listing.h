/* The way from a view's rows to a writer, through --where, --sort and --limit. */
#ifndef JEFF_OUTPUT_ROWS_LISTING_H
#define JEFF_OUTPUT_ROWS_LISTING_H

#include "base/words.h"
#include "output/formats.h"
#include "output/rows/order.h"
#include "output/rows/where.h"
#include "output/rows/writer.h"

/* Scripts rely on these, so they never change. */
#define JOB_RECORD_COLUMNS                                                                         \
	"JobID Cluster User State ExitCode NNodes AllocCPUS Elapsed Timelimit TimeEff TotalCPU "   \
	"CPUEff ReqMem ReqMemPer AllocMem MaxRSS MemUsed MemEff MemPeak NodeMemEff Findings"

/* How the caller wants things shown. Text is null where it was not given. */
struct style {
	const struct format *format;
	const char *delimiter;
	bool no_header;
	struct words columns;
	struct words where;
	struct words filter;
	const char *sort;
	/* SIZE_MAX for none. */
	size_t limit;
};

/* What a kind of row shows unless the caller chooses.  */
struct listing_defaults {
	struct scope scope;
	const struct default_column *table_columns;
	const char *record_columns;
	/* As for --sort, or null. */
	const char *sort;
	/* 0 for none. */
	size_t table_limit;
	/* The rows will come in an order that is worth keeping. */
	bool ordered;
};

/* A zeroed struct may be closed. */
struct listing {
	struct output *output;
	struct writer *writer;
	uint32_t needs;
	struct where where;
	struct order order;
	size_t limit;
	/* One of the FOR_ flags. */
	unsigned kind;
	/* The rows that passed --where, and how many of them are runaway jobs. */
	size_t accepted;
	size_t runaways;
	/* The writer will show notes, to which a view may add its own before the listing finishes.
	 */
	bool with_notes;
	struct words notes;
	bool with_totals;
	/* Of the rows that passed, and of those within the limit. */
	struct totals totals;
	struct totals shown_totals;
	/* Where a job may count in several rows, the view puts the true total here. */
	const struct totals *totals_of_all;
	struct buffer rendered;
	struct buffer scratch;
};

/* With the writer for the caller's format and columns. */
bool listing_open(struct listing *listing, struct output *output, const struct style *style,
		  const struct listing_defaults *defaults, struct error *error);
/* With a writer of the view's own, which it takes over. */
bool listing_open_with(struct listing *listing, struct output *output, const struct style *style,
		       struct writer *writer, const struct listing_defaults *defaults,
		       struct error *error);
/* False once no further row could be shown or counted. */
bool listing_add(struct listing *listing, const struct row *row);
/* Adds "LABEL: TEXT" unless the text is empty, and frees the text. */
void listing_add_note(struct listing *listing, const char *label, struct buffer *text);
bool listing_finish(struct listing *listing, struct error *error);
void listing_close(struct listing *listing);

#endif
