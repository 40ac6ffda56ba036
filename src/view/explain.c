/* --explain: a reply that support staff can paste into a ticket as it is. */

#include "analysis/phrase.h"
#include "analysis/usage/steps.h"
#include "slurm/job_id.h"
#include "view/advice_remarks.h"
#include "view/job_remarks.h"
#include "view/job_story.h"
#include "view/pages.h"
#include "view/steps_chart.h"
#include "view/use_chart.h"
#include "view/verdict.h"

enum { STEPS_SHOWN = 12 };

static void add_step(const struct job *job, const struct step *step, struct document_table *table)
{
	job_id_add_step(document_table_add_cell(table), step);
	buffer_add(document_table_add_cell(table),
		   step->state ? state_name(step->state) : "unknown");
	phrase(document_table_add_cell(table), "{clock}", step->elapsed);
	phrase(document_table_add_cell(table), "{n}", step_tasks(job, step));
	phrase(document_table_add_cell(table), "{clock}",
	       round_nearest(step_cpu(job, step) / MICROSECONDS));
	phrase(document_table_add_cell(table), "{size}", step->memory.most);
	phrase(document_table_add_cell(table), "{size}", step_memory(job, step));
}

static void write_steps(const struct assessment *assessment, struct document *document)
{
	static const struct table_column headings[] = {
		{.heading = "Step", .left = true},
		{.heading = "State", .left = true},
		{.heading = "Elapsed"},
		{.heading = "Tasks"},
		{.heading = "CPU time"},
		{.heading = "Largest task (MaxRSS)"},
		{.heading = "All tasks"},
	};
	const struct job *const job = assessment->job;
	const struct usage *const usage = &assessment->usage;
	size_t left_out = 0;

	if (!job->step_count)
		return;
	document_add_block(document, BLOCK_PARAGRAPH);
	document_add_words(
		document,
		"Slurm measures each step of a job: `batch` is the script itself, and each "
		"`srun` is a numbered step.");
	struct document_table *const table =
		document_add_table(document, headings, COUNT_OF(headings));

	for (size_t i = 0; i < job->step_count; i++) {
		if (i < STEPS_SHOWN || i == usage->largest_step || i == usage->max_rss_step)
			add_step(job, JOB_STEP(job, i), table);
		else
			left_out++;
	}
	if (left_out)
		phrase(&table->footnote, "The figures below also count {n} more step{s}.",
		       (amount)left_out);
}

/* Starts an item with `lead` in bold, which may show one figure, and returns where the rest goes.
 */
static struct buffer *add_item(struct document *document, const char *lead, amount figure)
{
	document_add_block(document, BLOCK_LIST_ITEM);
	phrase(document_add_span(document, SPAN_STRONG), lead, figure);
	return document_add_span(document, SPAN_WORDS);
}

static void write_cpu(const struct assessment *assessment, struct document *document)
{
	const struct job *const job = assessment->job;
	const struct usage *const usage = &assessment->usage;

	if (!known(usage->cpu_efficiency)) {
		buffer_add(add_item(document, "CPU efficiency", UNKNOWN),
			   " is unknown: it needs the CPU time used, the CPUs allocated and a run "
			   "time.");
		return;
	}
	struct buffer *const out =
		add_item(document, "CPU efficiency: {%%}.", usage->cpu_efficiency);

	phrase(out, " The job used {clock} of CPU time, out of ", round_nearest(usage->total_cpu));
	if (!job->resized)
		phrase(out, "{n} CPU{s} x {clock} = ", job->allocated.cpus, job->elapsed);
	phrase(out, "{clock}. That is {x} CPUs busy on average.", usage->cpu_time,
	       round_nearest(usage->total_cpu) / job->elapsed);
}

static void write_memory(const struct assessment *assessment, struct document *document)
{
	const struct usage *const usage = &assessment->usage;
	const struct step *const largest = usage->largest_step == NO_STEP
						   ? NULL
						   : JOB_STEP(assessment->job, usage->largest_step);

	if (!largest && known(usage->memory_used)) {
		phrase(add_item(document, "Memory used", UNKNOWN),
		       known(usage->memory_efficiency)
			       ? " is seff's figure: {size}, or {%%} of the {size} allocated."
			       : " is seff's figure: {size}.",
		       usage->memory_used, usage->memory_efficiency, usage->allocated_memory);
		return;
	}
	if (!largest) {
		phrase(add_item(document, "Memory used", UNKNOWN),
		       usage->lacks_task_count ? " is at least {size}: MaxRSS is only the largest "
						 "single task, and the "
						 "number of tasks is missing."
					       : " is unknown: there is no sample of it.",
		       usage->memory_floor);
		return;
	}
	const amount tasks = step_tasks(assessment->job, largest);
	struct buffer *const out = add_item(
		document, known(usage->memory_efficiency) ? "Memory efficiency: {%%}." : "Memory.",
		usage->memory_efficiency);

	buffer_add(out, " The most was held by ");
	phrase_add_step(out, largest);
	phrase(out,
	       known(usage->allocated_memory) ? ": {size}, out of {size} allocated." : ": {size}.",
	       usage->memory_used, usage->allocated_memory);
	if (tasks > 1 && usage->memory_is_ceiling)
		phrase(out,
		       " That is if each of its {n} tasks held as much as the largest ({size}).",
		       tasks, largest->memory.most);
	else if (tasks > 1)
		phrase(out,
		       " That is the sum over its {n} tasks. MaxRSS ({size}) is only the largest "
		       "of them, so it is not the job's memory.",
		       tasks, largest->memory.most);
	else
		buffer_add(out, " It had one task, so here MaxRSS is the whole step; with several "
				"tasks it would be only the largest.");
	if (usage->peaks.memory >
	    part_of(assessment->policy->explain_overlap_from, usage->memory_used))
		phrase(out, " Steps that ran at the same time add up, to at most {size}.",
		       usage->peaks.memory);
}

static void write_busiest_node(const struct assessment *assessment, struct document *document)
{
	const struct usage *const usage = &assessment->usage;

	if (unknown_or_at_most(job_nodes(assessment->job), 1) ||
	    !known(usage->node_memory_efficiency))
		return;
	add_item(document, "Busiest node: {%%}.", usage->node_memory_efficiency);
	document_add_words(document, " `--mem` is per node, and a job is killed when any one node "
				     "goes over, however empty the others are.");
	phrase(document_add_span(document, SPAN_WORDS),
	       " Of the {n} nodes, the busiest held up to {size} of its {size}.",
	       job_nodes(assessment->job), usage->peaks.node_memory, usage->peaks.node_share);
}

static void write_figures(const struct assessment *assessment, bool draws,
			  struct document *document)
{
	const amount time_efficiency = assessment->usage.time_efficiency;

	buffer_add(document_add_block(document, BLOCK_HEADING), "Where the figures come from");
	write_steps(assessment, document);
	if (draws)
		write_steps_chart(assessment, document);
	write_cpu(assessment, document);
	write_memory(assessment, document);
	write_busiest_node(assessment, document);
	if (known(time_efficiency))
		phrase(add_item(document, "Time: {%%}.", time_efficiency),
		       " The job took {clock} of a limit of {clock}.", assessment->job->elapsed,
		       assessment->job->time_limit);
}

static void write_changes(const struct view_context *context, const struct row *row,
			  struct document *document)
{
	buffer_add(document_add_block(document, BLOCK_HEADING), "What to change");
	const size_t before = document_length(document);

	remark_on_job_advice(context, row, document);
	if (document_length(document) == before) {
		buffer_add(document_add_block(document, BLOCK_PARAGRAPH),
			   verdict_without_advice(row));
	} else if (advice_changes_request(&row->advice) && advice_has_options(&row->advice)) {
		document_add_block(document, BLOCK_PARAGRAPH);
		document_add_words(document, "Put the options in the script's `#SBATCH` lines, in "
					     "place of the old ones.");
		if (known(row->advice.options[SBATCH_MEMORY]))
			document_add_words(
				document,
				" `--mem` is per node, not per task or for the whole job.");
	}
	struct buffer unjudged = {0};

	describe_unjudged(&row->assessment, &unjudged);
	if (unjudged.length)
		buffer_add(document_add_block(document, BLOCK_PARAGRAPH), buffer_text(&unjudged));
	buffer_free(&unjudged);
}

static void write_job(const struct view_context *context, const struct row *row,
		      struct document *document)
{
	const bool draws = context->style->format->draws;

	write_job_title(row->assessment.job, document);
	buffer_add(document_add_block(document, BLOCK_HEADING), "What happened");
	write_job_story(row->assessment.job, document);
	if (draws)
		write_use_chart(row, document);
	remark_on_job(document, row, context->on_site);
	if (usage_is_measured(&row->assessment.usage))
		write_figures(&row->assessment, draws, document);
	write_changes(context, row, document);
	if (context->fuller_command && context->fuller_command->length) {
		buffer_add(document_add_block(document, BLOCK_PARAGRAPH),
			   "Some figures are missing from the output that we have. For the rest, "
			   "please send the output of:");
		buffer_add(document_add_block(document, BLOCK_COMMAND),
			   buffer_text(context->fuller_command));
	}
	if (context->help_url) {
		buffer_add(document_add_block(document, BLOCK_PARAGRAPH), "More help: ");
		buffer_add(document_add_span(document, draws ? SPAN_LINK : SPAN_WORDS),
			   context->help_url);
	}
}

static void write_array(struct summary *summary, struct document *document)
{
	buffer_add(document_add_block(document, BLOCK_TITLE), "Array ");
	buffer_add_number(document_add_span(document, SPAN_CODE), summary->distribution.array);
	buffer_add(document_add_block(document, BLOCK_PARAGRAPH),
		   "One script serves every task, so the request has to cover the largest and "
		   "the slowest.");
	summary_write(summary, summary->context->style->format->draws
				       ? document
				       : document_add_inset(document));
}

static struct view *open_explain(const struct view_context *context, struct error *error)
{
	static const struct page_style style = {NEEDS_FOR_JOB_REMARKS | NEEDS_FOR_ADVICE |
							NEEDS_FOR_JOB_STORY | NEED_DETAIL,
						write_job, write_array};

	return pages_open(context, &style, error);
}

const struct view_type view_explain = {
	.option = "explain",
	.help = "a reply for a ticket, in Markdown",
	.accepts = ACCEPTS_WHERE | ACCEPTS_SORT | ACCEPTS_WHAT_IF | ACCEPTS_SAME_INPUT,
	.wants_past_runs = true,
	.wants_past_runs_unnamed = true,
	.live = QUERY_LIVE_USAGE | QUERY_WAIT_REASONS,
	.format = &format_markdown,
	.is_prose = true,
	.open = open_explain,
};
