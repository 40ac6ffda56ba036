/* Arrays are sized for their largest task, so the summary shows what less would have done. */
#include "analysis/advice.h"
#include "analysis/phrase.h"
#include "slurm/units.h"
#include "view/remarks.h"
#include "view/summary.h"

enum { IDS_SHOWN = 4, SPLIT_IDS_SHOWN = 10 };

static void add_killed(const struct distribution *distribution, const struct what_if *candidate,
		       struct what_if_terms terms, struct buffer *out)
{
	size_t shown = 0;

	for (size_t i = distribution->count; i-- && shown < IDS_SHOWN;) {
		const struct sample *const sample = &distribution->items[i];
		if (!what_if_kills(sample, candidate->request, terms))
			continue;
		buffer_add(out, shown++ ? "," : "  ");
		if (distribution->array)
			buffer_add_number(out, sample->task);
		else
			summary_add_id(out, sample);
	}
	buffer_add(out, candidate->killed > shown ? ",..." : "");
}

static void write_candidate(const struct summary *summary, const struct what_if *candidate,
			    struct buffer *out)
{
	const struct what_if_terms terms = summary->context->style->what_if;
	struct buffer cell = {0};

	size_add_option(&cell, candidate->request);
	buffer_printf(out, "%8s %7zu %15.1f", buffer_text(&cell), candidate->killed,
		      candidate->saved / GIB / HOUR);
	if (known(terms.node_memory)) {
		cell.length = 0;
		size_add_short(&cell, candidate->together);
		buffer_printf(out, " %9.0f %8s %-4s", candidate->per_node, buffer_text(&cell),
			      candidate->per_node < 1			 ? "-"
			      : candidate->together <= terms.node_memory ? "yes"
									 : "no");
	}
	add_killed(&summary->distribution, candidate, terms, out);
	while (out->bytes[out->length - 1] == ' ')
		out->length--;
	buffer_add_char(out, '\n');
	buffer_free(&cell);
}

static void add_large_jobs(const struct distribution *distribution, const struct split *split,
			   struct buffer *out)
{
	struct numbers tasks = {0};
	size_t count = 0;

	for (size_t i = distribution->count; i--;) {
		const struct sample *const sample = &distribution->items[i];
		if (sample->needed_memory <= split->small)
			continue;
		if (distribution->array) {
			numbers_add(&tasks, sample->task);
		} else if (count++ < SPLIT_IDS_SHOWN) {
			buffer_add(out, count > 1 ? " " : "");
			summary_add_id(out, sample);
		}
	}
	numbers_sort(&tasks);
	buffer_add(out, distribution->array	  ? "--array="
			: count > SPLIT_IDS_SHOWN ? " and more"
						  : "");
	tasks_add(out, &tasks);
	numbers_free(&tasks);
}

static void write_split(const struct summary *summary, struct buffer *out)
{
	const struct distribution *const distribution = &summary->distribution;
	struct remarks remarks = remarks_as_lines(summary->context->output, out);
	struct split split;

	if (!what_if_split(distribution, &split))
		return;
	advice_add_memory(&remarks.text, &distribution->demand, split.large);
	buffer_add(&remarks.text, " for ");
	add_large_jobs(distribution, &split, &remarks.text);
	buffer_add(&remarks.text, " and ");
	advice_add_memory(&remarks.text, &distribution->demand, split.small);
	phrase(&remarks.text, " for the rest would save {x} GB-hours more",
	       split.saved / GIB / HOUR);
	remarks_say(&remarks, "Cheapest split", TONE_HEADING);
	remarks_free(&remarks);
}

void summary_write_what_if(const struct summary *summary, const struct percentiles *memory,
			   struct buffer *out)
{
	const struct what_if_terms terms = summary->context->style->what_if;
	struct what_if candidates[WHAT_IF_LIMIT];
	const size_t count = what_if_list(&summary->distribution, memory, terms, candidates);

	if (count < (known(terms.node_memory) ? 1U : 2U))
		return;
	buffer_add(out, out->bytes[out->length - 2] == '\n' ? "" : "\n");
	buffer_add(out, "Had the memory per node been smaller");
	if (terms.slack > 1)
		phrase(out, ", with {%} slack", (terms.slack - 1) * 100);
	if (known(terms.node_memory))
		phrase(out, ", on nodes of {size}", terms.node_memory);
	buffer_printf(out, ":\n%8s %7s %15s%s  Which\n", "--mem", "Killed", "GB-hours saved",
		      known(terms.node_memory) ? "  Per node Together Fit?" : "");
	for (size_t i = 0; i < count; i++)
		write_candidate(summary, &candidates[i], out);
	buffer_add_char(out, '\n');
	write_split(summary, out);
}
