#include "view/summary_what_if.h"

#include "analysis/phrase.h"
#include "slurm/task_set.h"
#include "slurm/units.h"

enum { IDS_SHOWN = 8, SPLIT_IDS_SHOWN = 5 };
/* Less would be shown as 0.0 GB-hours. */
#define LEAST_SAVING (0.05 * GIB * HOUR)

/* The largest first. */
static void add_killed(const struct distribution *distribution, const struct what_if *candidate,
		       struct what_if_terms terms, struct buffer *out)
{
	size_t shown = 0;

	for (size_t i = distribution->count; i-- && shown < IDS_SHOWN;) {
		const struct sample sample = distribution_sample(distribution, i);

		if (!what_if_kills(&sample, candidate->request, terms))
			continue;
		buffer_add(out, shown++ ? "," : "");
		if (distribution->array)
			buffer_add_number(out, sample.task);
		else
			sample_add_id(out, &sample);
	}
	buffer_add(out, candidate->killed > shown ? ",..." : "");
}

static void add_candidate(const struct distribution *distribution, const struct what_if *candidate,
			  struct what_if_terms terms, struct document_table *table)
{
	size_add_option(document_table_add_cell(table), candidate->request);
	buffer_add_number(document_table_add_cell(table), candidate->killed);
	buffer_add_decimal(document_table_add_cell(table), candidate->saved / GIB / HOUR, 1);
	if (known(terms.node_memory)) {
		buffer_add_decimal(document_table_add_cell(table), candidate->per_node, 0);
		size_add_short(document_table_add_cell(table), candidate->together);
		buffer_add(document_table_add_cell(table),
			   candidate->per_node < 1		      ? "-"
			   : candidate->together <= terms.node_memory ? "yes"
								      : "no");
	}
	add_killed(distribution, candidate, terms, document_table_add_cell(table));
}

void summary_write_what_if(const struct distribution *distribution,
			   const struct percentiles *memory, amount advised,
			   struct what_if_terms terms, struct document *document)
{
	enum { HEADINGS_WITHOUT_NODES = 3 };
	static const struct table_column headings[] = {
		{.heading = "--mem", .width = 8},
		{.heading = "Killed", .gap = 1, .width = 7},
		{.heading = "GB-hours saved", .gap = 1, .width = 15},
		{.heading = "Per node", .gap = 1, .width = 9},
		{.heading = "Together", .gap = 1, .width = 8},
		{.heading = "Fit?", .gap = 1, .width = 4, .left = true},
	};
	const bool packs = known(terms.node_memory);
	struct what_if candidates[WHAT_IF_LIMIT];
	const size_t count = what_if_list(distribution, memory, advised, terms, candidates);

	amount most_saved = 0;

	for (size_t i = 0; i < count; i++)
		most_saved = larger(most_saved, candidates[i].saved);
	if (count < (packs ? 1U : 2U) || (most_saved < LEAST_SAVING && !packs && terms.slack == 1))
		return;
	struct document_table *const table = document_add_table(
		document, headings, packs ? COUNT_OF(headings) : HEADINGS_WITHOUT_NODES);

	*LIST_ADD(&table->columns) =
		(struct table_column){.heading = "Which", .gap = 2, .left = true, .may_cut = true};
	buffer_add(&table->caption, "Had the memory per node been smaller");
	if (terms.slack > 1)
		phrase(&table->caption, ", with {%} slack", (terms.slack - 1) * 100);
	if (packs) {
		phrase(&table->caption, ", on nodes of {size}", terms.node_memory);
		buffer_add(&table->footnote,
			   "Together: the peaks of that many of the largest survivors, added up.");
	}
	buffer_add_char(&table->caption, ':');
	for (size_t i = 0; i < count; i++)
		add_candidate(distribution, &candidates[i], terms, table);
}

static void add_side(const struct distribution *distribution, const struct split *split, bool large,
		     struct buffer *out)
{
	struct task_set tasks = {0};
	size_t count = 0;

	for (size_t i = distribution->count; i--;) {
		const struct sample sample = distribution_sample(distribution, i);
		if ((sample.needed_memory <= split->small) == large)
			continue;
		if (distribution->array) {
			task_set_add(&tasks, sample.task);
		} else if (large && count++ < SPLIT_IDS_SHOWN) {
			buffer_add(out, count > 1 ? " " : " for ");
			sample_add_id(out, &sample);
		}
	}
	task_set_sort(&tasks);
	if (distribution->array)
		buffer_add(out, " --array=");
	else if (!large || count > SPLIT_IDS_SHOWN)
		buffer_add(out, large ? " and more" : " for the rest");
	task_set_write(out, &tasks);
	task_set_free(&tasks);
}

void summary_write_split(const struct distribution *distribution, const struct policy *policy,
			 const struct advice *advice, struct document *document)
{
	const struct requirement *const requirement = &distribution->requirement;
	struct split split;

	if (requirement->heterogeneous ||
	    (advice->sizing.needs_layout && !known(requirement->shape.nodes)) ||
	    !what_if_split(distribution, policy, advice->next.memory, &split) ||
	    split.saved < LEAST_SAVING)
		return;
	phrase(document_add_remark(document, REMARK_CHEAPEST_SPLIT),
	       "for the same inputs, two requests in place of one save {x} GB-hours",
	       split.saved / GIB / HOUR);
	for (int large = 0; large < 2; large++) {
		struct buffer *const out = document_add_block(document, BLOCK_COMMAND);

		advice_add_options_for(out, advice, large ? split.large : split.small);
		add_side(distribution, &split, large, out);
	}
}
