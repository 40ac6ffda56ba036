#include "output/rows/total_words.h"

#include "analysis/phrase.h"

static void add_if_known(struct buffer *out, const char *text, amount value)
{
	if (known(value))
		phrase(out, text, value);
}

static void add_parts(struct buffer *out, amount wasted, amount unmeasured)
{
	/* Less would be printed as 0.00 hours. */
	const amount least = 0.005 * HOUR;
	const char *separator = " (";

	if (wasted >= least) {
		phrase(out, " ({x} wasted", wasted / HOUR);
		separator = ", ";
	}
	if (unmeasured >= least) {
		buffer_add(out, separator);
		phrase(out, "{x} not measured", unmeasured / HOUR);
	}
	buffer_add(out, wasted >= least || unmeasured >= least ? ")" : "");
}

void totals_add_hours(struct buffer *out, const struct totals *totals)
{
	const amount *const of = totals->of;

	phrase(out, "{x} CPU hours", of[TOTAL_CPU_TIME] / HOUR);
	add_parts(out, of[TOTAL_WASTED_CPU], of[TOTAL_UNMEASURED_CPU]);
	add_if_known(out, ", {x} GPU hours", if_positive(of[TOTAL_GPU_TIME]) / HOUR);
	add_parts(out, of[TOTAL_WASTED_GPU], of[TOTAL_UNMEASURED_GPU]);
}

/* Findings say better which hours were not measured, so these stand in only without them. */
static void add_unmeasured_jobs(struct buffer *out, const struct totals *totals)
{
	const amount *const of = totals->of;

	phrase(out, " ({n} not measured", of[TOTAL_UNMEASURED]);
	if (!known(of[TOTAL_UNMEASURED_CPU]))
		add_if_known(out, ", with {x} CPU hours",
			     if_positive(of[TOTAL_CPU_TIME] - or_else(of[TOTAL_CPU_WHOLE], 0)) /
				     HOUR);
	buffer_add_char(out, ')');
}

void totals_add_words(struct buffer *out, const struct totals *totals)
{
	const amount *const of = totals->of;
	struct usage usage;

	totals_to_usage(totals, &usage);
	phrase(out, "{n} job{s}", of[TOTAL_JOBS]);
	if (of[TOTAL_UNMEASURED] > 0)
		add_unmeasured_jobs(out, totals);
	/* The 0 of a pending job does not speak for jobs whose hours are unknown. */
	if (of[TOTAL_CPU_TIME] > 0 ||
	    (of[TOTAL_CPU_TIME] == 0 && unknown_or_zero(of[TOTAL_UNMEASURED]))) {
		buffer_add(out, ", ");
		totals_add_hours(out, totals);
	}
	add_if_known(out, ", CPU {%}", usage.cpu_efficiency);
	add_if_known(out, ", memory {%}", usage.memory_efficiency);
}
