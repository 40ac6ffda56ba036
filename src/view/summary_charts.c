#include "view/summary_charts.h"

#include "analysis/phrase.h"
#include "output/rows/value.h"

enum { OUTLIERS_SHOWN = 5 };

static const struct {
	const char *name;
	enum value_type type;
	enum remark_id outliers;
} measures[MEASURE_COUNT] = {
	[MEASURE_MEMORY] = {"Memory", TYPE_SIZE, REMARK_LARGEST},
	[MEASURE_TIME] = {"Run time", TYPE_SPAN, REMARK_SLOWEST},
	[MEASURE_CPU] = {"CPU efficiency", TYPE_PERCENT, REMARK_IDLEST},
};

static void write_percentiles(const struct request *asked, const struct percentiles *spreads,
			      struct document *document)
{
	static const struct table_column headings[] = {
		{.heading = "", .width = 14, .left = true},
		{.heading = "median", .gap = 1, .width = 10},
		{.heading = "90th", .gap = 1, .width = 10},
		{.heading = "95th", .gap = 1, .width = 10},
		{.heading = "maximum", .gap = 1, .width = 10},
		{.heading = "request", .gap = 1, .width = 10},
	};
	struct document_table *const table =
		document_add_table(document, headings, COUNT_OF(headings));

	for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
		const struct percentiles *const spread = &spreads[measure];
		const amount cells[] = {spread->median, spread->p90, spread->p95, spread->most,
					measure == MEASURE_MEMORY ? asked->memory : asked->time};

		buffer_add(document_table_add_cell(table), measures[measure].name);
		for (size_t i = 0; i < COUNT_OF(cells); i++) {
			struct buffer *const cell = document_table_add_cell(table);

			if (measure != MEASURE_CPU || i + 1 < COUNT_OF(cells))
				value_add_for_people(cell, measures[measure].type,
						     (struct value){.number = cells[i]});
		}
	}
}

/* Far above the median in memory or time, or far below it in CPU use; and at most one job in ten.
 */
static void describe_outliers(const struct distribution *distribution, amount factor,
			      enum measure measure, const struct percentiles *spread,
			      struct buffer *out)
{
	const size_t most = spread->count < 3 ? 0 : (spread->count + 9) / 10;
	size_t count = 0;

	for (; count < most; count++) {
		const struct sample sample = distribution_sample(
			distribution, measure == MEASURE_CPU ? count : spread->count - 1 - count);
		const amount value = sample.of[measure];
		if (measure == MEASURE_CPU ? unknown_or_at_least(value * factor, spread->median)
					   : unknown_or_at_most(value, spread->median * factor))
			break;
		if (count >= OUTLIERS_SHOWN)
			continue;
		buffer_add(out, count ? ", " : "");
		sample_add_id(out, &sample);
		buffer_add(out, " (");
		value_add_for_people(out, measures[measure].type, (struct value){.number = value});
		buffer_add_char(out, ')');
	}
	if (count > OUTLIERS_SHOWN)
		buffer_add(out, " and more");
}

static enum emphasis emphasis_of_bin(const struct policy *policy, enum measure measure, size_t bin)
{
	const amount from = (amount)bin * 10;

	if (measure != MEASURE_CPU && from >= (measure == MEASURE_MEMORY ? policy->tight_memory_from
									 : policy->tight_time_from))
		return EMPHASIS_DANGER;
	return from < policy->colour_bars_below ? EMPHASIS_WASTE : EMPHASIS_PLAIN;
}

static void write_histograms(const struct distribution *distribution, const struct policy *policy,
			     struct document *document)
{
	struct table_column headings[1 + MEASURE_COUNT] = {{.heading = "Of request", .width = 10}};
	amount tallest[MEASURE_COUNT] = {1, 1, 1};

	for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
		headings[1 + measure] = (struct table_column){
			.heading = measures[measure].name, .gap = 2, .width = 20, .left = true};
		for (size_t bin = 0; bin < BIN_COUNT; bin++)
			tallest[measure] =
				larger(tallest[measure], (amount)distribution->bins[measure][bin]);
	}
	struct document_table *const table =
		document_add_table(document, headings, COUNT_OF(headings));

	for (size_t bin = 0; bin < BIN_COUNT; bin++) {
		if (bin + 1 < BIN_COUNT)
			buffer_printf(document_table_add_cell(table), "%zu-%3zu%%", bin * 10,
				      bin * 10 + 10);
		else
			buffer_add(document_table_add_cell(table), "over 100%");
		for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
			const uint64_t count = distribution->bins[measure][bin];
			struct buffer *const cell = document_table_add_bar(
				table, (amount)count / tallest[measure],
				count ? emphasis_of_bin(policy, measure, bin) : EMPHASIS_PLAIN);

			if (count)
				buffer_add_number(cell, count);
		}
	}
}

static void draw_histogram(const struct distribution *distribution, const struct policy *policy,
			   enum measure measure, struct document *document)
{
	static const struct chart_series jobs = {"Jobs", EMPHASIS_PLAIN};
	static const char *const titles[MEASURE_COUNT] = {
		[MEASURE_MEMORY] = "Jobs by share of memory held",
		[MEASURE_TIME] = "Jobs by share of time limit used",
		[MEASURE_CPU] = "Jobs by CPU efficiency"};
	struct chart *const chart =
		document_add_chart(document, CHART_HISTOGRAM, TYPE_COUNT, &jobs, 1);
	amount unknown = (amount)distribution->count;

	buffer_add(&chart->title, titles[measure]);
	chart->emphasis_names[EMPHASIS_WASTE] = "little used";
	chart->emphasis_names[EMPHASIS_DANGER] = "near or past the limit";
	chart->emphasis_names[EMPHASIS_FAINT] = "unknown";
	for (size_t bin = 0; bin < BIN_COUNT; bin++) {
		struct chart_item *const item = chart_add_item(chart);

		item->from = (amount)bin * 10;
		phrase(&item->label, bin + 1 < BIN_COUNT ? "{n} to {%}" : "over 100%", item->from,
		       item->from + 10);
		item->values[0] = (amount)distribution->bins[measure][bin];
		item->emphasis = emphasis_of_bin(policy, measure, bin);
		unknown -= item->values[0];
	}
	if (unknown > 0) {
		struct chart_item *const item = chart_add_item(chart);

		buffer_add(&item->label, "unknown");
		item->values[0] = unknown;
		item->emphasis = EMPHASIS_FAINT;
	}
}

struct percentiles summary_write_charts(struct distribution *distribution,
					const struct policy *policy, enum histograms histograms,
					struct document *document)
{
	struct buffer outliers[MEASURE_COUNT] = {0};
	struct percentiles spreads[MEASURE_COUNT];

	/* Backwards, to leave the samples sorted by memory. */
	for (enum measure measure = MEASURE_COUNT; measure--;) {
		spreads[measure] = distribution_sort(distribution, measure);
		describe_outliers(distribution, policy->outlier_from / 100, measure,
				  &spreads[measure], &outliers[measure]);
	}
	for (enum measure measure = 0; histograms == HISTOGRAMS_DRAWN && measure < MEASURE_COUNT;
	     measure++)
		draw_histogram(distribution, policy, measure, document);
	write_percentiles(&distribution->requirement.asked, spreads, document);
	if (histograms == HISTOGRAMS_AS_TABLE)
		write_histograms(distribution, policy, document);
	for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
		*document_add_remark(document, measures[measure].outliers) = outliers[measure];
	return spreads[MEASURE_MEMORY];
}
