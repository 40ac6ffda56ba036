/* --history: a job beside its owner's earlier jobs of the same Rule. */
#include <stdlib.h>

#include "analysis/advice/scaling.h"
#include "analysis/groups/array_coverage.h"
#include "analysis/groups/distribution.h"
#include "analysis/phrase.h"
#include "analysis/usage/outcome.h"
#include "slurm/job_id.h"
#include "view/advice_remarks.h"
#include "view/basis.h"
#include "view/history_charts.h"
#include "view/listed.h"
#include "view/script_remarks.h"

enum { ROWS_SHOWN = 20, NODES_SHOWN = 4 };

static const struct default_column table_columns[] = {
	{.name = "JobID"},
	{.name = "End", .drop_order = 4},
	{.name = "State"},
	{.name = "Elapsed"},
	{.name = "AllocCPUS", .drop_order = 2},
	{.name = "CPUEff"},
	{.name = "NodeMemPeak"},
	{.name = "AllocMem", .drop_order = 1},
	{.name = "GPUs", .drop_order = 5, .hiding = HIDE_WITHOUT_GPUS},
	{.name = "GPUEff", .drop_order = 6, .hiding = HIDE_IF_EMPTY},
	{.name = "GPUPeak", .drop_order = 6, .hiding = HIDE_WITHOUT_GPUS},
	{.name = "NodeList", .drop_order = 3},
	{0},
};

struct history {
	struct listed_view listed;

	struct row own;
	/* Of the job, or of all the tasks of its array. */
	struct requirement requirement;
	struct array_coverage coverage;
	struct buffer fixed_sizes;
	struct past_runs past;
	size_t earlier;
	/* The earlier jobs that ran to their end. */
	struct distribution successes;
	/* The job's nodes, and which of them an earlier success ran on. */
	struct hostlist nodes;
	bool *node_seen;
	struct hostlist other_nodes;
	struct drawn_runs drawn;
};

static void note_nodes(struct history *history, const struct job *job)
{
	hostlist_expand(&history->other_nodes, job->node_list);
	for (size_t i = 0; i < history->other_nodes.count; i++) {
		const size_t node =
			hostlist_find(&history->nodes, hostlist_name(&history->other_nodes, i));
		if (node != HOSTLIST_NONE)
			history->node_seen[node] = true;
	}
}

static bool is_earlier(const struct job *job, const struct job *own)
{
	return !job_is_same_run(job, own) && job->started && !state_is_unfinished(job->state) &&
	       (known(job->end) ? unknown_or_at_most(job->end, own->end) : job->id < own->id);
}

/* The advice rests on the same runs as the report's, though the table goes further back. */
static bool is_recent(const struct view_context *context, const struct job *job)
{
	return !context->on_site || context->subject_was_chosen ||
	       unknown_or_at_least(job->end, context->subject->end - PAST_RUN_WINDOW);
}

/* The job, or a task of its array. Unlike the table's rows, the advice goes by the script too. */
static void add_to_advice(struct history *history, const struct job *job, bool whole_array)
{
	struct row row;

	view_job_row(history->listed.context, job, NEEDS_FOR_ADVICE | NEED_SCRIPT, whole_array,
		     &row);
	requirement_merge(&history->requirement, &row.requirement);
	array_coverage_add(&history->coverage, &row.assessment);
	if (!history->fixed_sizes.length)
		describe_fixed_sizes(&row.assessment, &history->fixed_sizes);
}

static void add_to_pictures(struct history *history, const struct job *job, bool is_subject)
{
	struct row row;

	if (!history->listed.context->style->format->draws)
		return;
	view_job_row(history->listed.context, job, NEEDS_FOR_FINDINGS, false, &row);
	drawn_runs_add(&history->drawn, &row.assessment, is_subject);
}

static bool add(struct view *view, const struct job *job)
{
	struct history *const history = (struct history *)view;
	const struct view_context *const context = history->listed.context;
	const struct job *const own = context->subject;
	const bool of_own_array = own->array_id && job->array_id == own->array_id;
	const bool earlier = is_earlier(job, own);
	struct row row;

	if (earlier || (of_own_array && !job_is_same_run(job, own))) {
		view_advised_row(context, job, history->listed.listing.needs, &row);
		listing_add(&history->listed.listing, &row);
		if (job->started)
			add_to_pictures(history, job, false);
	}
	history->earlier += earlier && !of_own_array;
	if (!context->style->format->render)
		return true;
	if (!of_own_array && is_recent(context, job))
		past_runs_offer(&history->past, job, context->policy,
				view_site_facts(context, job, NEED_ADVICE));
	const bool whole_array = !job->abridged && !context->selection->test &&
				 unknown_or_at_least(job->submit, context->selection->terms.since);

	if (of_own_array)
		add_to_advice(history, job, whole_array);
	if (!earlier || of_own_array)
		return true;
	view_job_row(context, job, NEEDS_FOR_ADVICE | NEED_TOTALS, whole_array, &row);
	if (ran_to_its_end(&row.assessment)) {
		distribution_add(&history->successes, &row.assessment, &row.findings, &row.totals,
				 &row.requirement);
		note_nodes(history, job);
	}
	return true;
}

static void compare(struct history *history, struct document *document, enum measure measure,
		    amount own)
{
	static const struct {
		enum remark_id more;
		enum remark_id less;
		const char *text;
	} words[MEASURE_COUNT] = {
		[MEASURE_MEMORY] = {REMARK_LARGER, REMARK_SMALLER,
				    "{size} against a median of {size} ({size} to {size})"},
		[MEASURE_TIME] = {REMARK_SLOWER, REMARK_FASTER,
				  "{clock} against a median of {clock} ({clock} to {clock})"},
		[MEASURE_CPU] = {REMARK_BUSIER, REMARK_IDLER,
				 "{%} CPU efficiency against a median of {%} ({%} to {%})"},
	};
	const struct percentiles spread = distribution_sort(&history->successes, measure);
	const amount notable = history->listed.context->policy->notable_change_from / 100;
	const bool more = own > spread.median * notable;
	/* A job that was cut short, or has not ended, is not thereby faster or smaller. */
	const bool less = own * notable < spread.median &&
			  (measure == MEASURE_CPU || ran_to_its_end(&history->own.assessment));

	if (more || less)
		phrase(document_add_remark(document,
					   more ? words[measure].more : words[measure].less),
		       words[measure].text, own, spread.median, spread.least, spread.most);
}

static void describe_new_nodes(const struct history *history, struct buffer *out)
{
	size_t count = 0;

	for (size_t node = 0; node < history->nodes.count; node++)
		if (!history->node_seen[node] && count++ < NODES_SHOWN)
			buffer_printf(out, "%s%s", count > 1 ? ", " : "no earlier success ran on ",
				      hostlist_name(&history->nodes, node));
	buffer_add(out, count > NODES_SHOWN ? " and more" : "");
}

static void write_comparison(struct history *history, bool scaled, struct document *document)
{
	const struct assessment *const own = &history->own.assessment;
	const size_t before = document_length(document);

	compare(history, document, MEASURE_TIME, own->job->started ? own->job->elapsed : UNKNOWN);
	compare(history, document, MEASURE_MEMORY, own->usage.peaks.node_memory);
	compare(history, document, MEASURE_CPU,
		is_incomplete(own) ? UNKNOWN : own->usage.cpu_efficiency);
	if (document_length(document) == before && !scaled && ran_to_its_end(own))
		buffer_add(document_add_remark(document, REMARK_CHANGED),
			   "nothing of note in run time, memory or CPU efficiency");
	describe_new_nodes(history, document_add_remark(document, REMARK_OTHER_NODES));
}

static void describe_history(const struct history *history, struct buffer *out)
{
	const struct job *const job = history->own.assessment.job;

	if (job->array_id)
		buffer_printf(out, "array %u", job->array_id);
	else
		job_id_add(out, job);
	phrase(out,
	       history->earlier ? " follows {n} earlier job{s} of '" : " is the first job of '",
	       (amount)history->earlier);
	job_add_rule(out, job);
	phrase(out, history->earlier ? "', of which {n} succeeded" : "' that was found",
	       (amount)history->successes.count);
}

static void write_remarks(struct history *history, struct document *document)
{
	const struct view_context *const context = history->listed.context;
	struct requirement *const requirement = &history->requirement;
	struct advice advice;

	describe_history(history, document_add_remark(document, REMARK_HISTORY));
	array_coverage_hold(&history->coverage, !context->on_site, requirement);
	past_runs_add_to(&history->past, context->subject, NULL, context->policy, requirement);
	const bool scaled = scaling_of(&requirement->evidence, context->policy).count > 1;

	if (history->successes.count)
		write_comparison(history, scaled, document);
	write_scaling_table(&requirement->evidence, context->policy, document);
	view_advice(context, requirement, true, &advice);
	remark_on_advice(context, requirement, &advice, document);
	if (requirement->has_evidence && (requirement->holds & HOLD_UNPROVEN) &&
	    history->successes.count)
		buffer_add(document_add_remark(document, REMARK_NOT_LOWERED),
			   "the job did not show its whole need, which may be larger");
	remark_on_script(context, context->subject, buffer_text(&history->fixed_sizes), &advice,
			 document);
}

/* A terminal shows the end of the output, and a browser its start, so there the remarks go. */
static bool finish(struct view *view, struct error *error)
{
	struct history *const history = (struct history *)view;
	const struct view_context *const context = history->listed.context;
	struct buffer *const out = &context->output->text;
	struct document document = {0};

	if (!context->style->format->render || context->style->no_header)
		return listed_view_finish(view, error);
	if (context->style->format->draws) {
		buffer_add(document_add_block(&document, BLOCK_TITLE), "History of ");
		job_add_rule(document_add_span(&document, SPAN_CODE), context->subject);
		write_remarks(history, &document);
		write_history_charts(&history->drawn, &document);
		buffer_add(document_add_block(&document, BLOCK_HEADING), "The runs");
		view_render(context, &document, out);
		return listed_view_finish(view, error);
	}
	listed_view_finish(view, error);
	write_remarks(history, &document);
	buffer_add_char(out, '\n');
	view_render(context, &document, out);
	return true;
}

static void close_history(struct view *view)
{
	struct history *const history = (struct history *)view;

	distribution_free(&history->successes);
	array_coverage_free(&history->coverage);
	buffer_free(&history->fixed_sizes);
	past_runs_free(&history->past);
	hostlist_free(&history->nodes);
	hostlist_free(&history->other_nodes);
	free(history->node_seen);
	listed_view_close(view);
}

static struct view *open_history(const struct view_context *context, struct error *error)
{
	const struct job *const job = context->subject;
	const struct listing_defaults defaults = {
		.scope.kind = FOR_JOBS,
		.table_columns = table_columns,
		.record_columns = JOB_RECORD_COLUMNS,
		.sort = known(job->end) ? "-End" : "-Start",
		.table_limit = ROWS_SHOWN,
	};
	struct history *const history = listed_view_new(sizeof *history, context, add);

	history->listed.view.finish = finish;
	history->listed.view.close = close_history;

	distribution_init(&history->successes);
	hostlist_expand(&history->nodes, job->node_list);
	hostlist_index(&history->nodes);
	history->node_seen = alloc_zeroed(history->nodes.count, sizeof *history->node_seen);
	const uint32_t needs = context->style->format->render
				       ? NEEDS_FOR_PAST_RUNS | (job->array_id ? NEED_SCRIPT : 0)
				       : 0;
	struct view *const view = listed_view_open(&history->listed, defaults, needs, error);
	if (view) {
		view_advised_row(context, job, view->needs & ~(uint32_t)NEED_SCRIPT, &history->own);
		listing_add(&history->listed.listing, &history->own);
		add_to_pictures(history, job, true);
		if (!job->array_id && needs)
			add_to_advice(history, job, false);
		history->past.chosen = context->subject_was_chosen;
		if (!context->options->same_input)
			past_runs_expect(&history->past, job);
	}
	return view;
}

const struct view_type view_history = {
	.option = "history",
	.help = "the job beside earlier ones of the same rule",
	.accepts = ACCEPTS_ROW_OPTIONS | ACCEPTS_SAME_INPUT,
	.live = QUERY_LIVE_USAGE,
	.jobs = JOBS_EARLIER,
	.default_window = HISTORY_WINDOW,
	.open = open_history,
};
