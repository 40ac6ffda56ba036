#include "view/job_summary.h"

#include <stdlib.h>

#include "analysis/phrase.h"
#include "output/rows/total_words.h"
#include "view/advice_remarks.h"
#include "view/guidance.h"
#include "view/script_remarks.h"
#include "view/summary_charts.h"
#include "view/summary_what_if.h"
#include "view/use_chart.h"

enum { IDS_SHOWN = 10 };
/* With fewer jobs, charts would only repeat them. */
enum { LEAST_FOR_CHARTS = 3 };

void summary_init(struct summary *summary, const struct view_context *context, struct where *where)
{
	*summary =
		(struct summary){.context = context, .where = where, .unchosen.context = context};
	distribution_init(&summary->distribution);
}

void summary_add(struct summary *summary, const struct job *job)
{
	const struct view_context *const context = summary->context;
	struct row row;

	summary->whole_array = !summary->where->count && context->style->limit == SIZE_MAX &&
			       selection_takes_whole_array(context->selection, job);
	view_job_row(context, job,
		     NEEDS_FOR_SUMMARY | view_script_need(context) | summary->where->needs,
		     summary->whole_array, &row);
	if (summary->where->needs & NEED_ADVICE)
		view_advice(context, &row.requirement, true, &row.advice);
	if (!where_passes(summary->where, &row, &summary->scratch))
		return;
	if (!summary->first)
		summary->first = job_copy_outline(job);
	workload_set_add(&summary->workloads, job);
	memory_per_cpu_add(&summary->per_cpu, &row.assessment);
	array_coverage_add(&summary->coverage, &row.assessment);
	if (summary->workloads.family && !summary->fixed_sizes.length)
		describe_fixed_sizes(&row.assessment, &summary->fixed_sizes);
	distribution_add(&summary->distribution, &row.assessment, &row.findings, &row.totals,
			 &row.requirement);
}

static void describe_states(const struct distribution *distribution, struct buffer *out)
{
	uint64_t total = 0;
	const char *separator = " (";

	for (enum state state = 0; state < STATE_COUNT; state++)
		total += distribution->states[state];
	buffer_add_number(out, total);
	for (enum state state = 0; state < STATE_COUNT; state++) {
		if (distribution->states[state]) {
			buffer_printf(out, "%s%ju %s", separator,
				      (uintmax_t)distribution->states[state],
				      state ? state_name(state) : "unknown");
			separator = ", ";
		}
	}
	buffer_add(out, total ? ")" : "");
}

static void describe_findings(const struct distribution *distribution, struct buffer *out)
{
	for (size_t id = 0; id < REMARK_COUNT; id++)
		if (distribution->findings[id])
			buffer_printf(out, "%s%ju %s", out->length ? ", " : "",
				      (uintmax_t)distribution->findings[id], remarks[id].code);
}

static void describe_failed_jobs(const struct distribution *distribution, struct buffer *out)
{
	size_t count = 0;

	for (size_t i = 0; i < distribution->count; i++) {
		const struct sample sample = distribution_sample(distribution, i);

		if (sample.failed && count++ < IDS_SHOWN) {
			buffer_add(out, out->length ? " " : "");
			sample_add_id(out, &sample);
		}
	}
	if (count > IDS_SHOWN)
		buffer_printf(out, " and %zu more", count - IDS_SHOWN);
}

static void write_failure(const struct summary *summary, enum failure failure, amount throttle,
			  struct document *document)
{
	static const struct {
		enum remark_id remark;
		const char *text;
	} causes[FAILURE_COUNT] = {
		[FAILURE_MEMORY] = {REMARK_TASKS_OUT_OF_MEMORY, "{n} task{s}; try "},
		[FAILURE_TIME] = {REMARK_TASKS_TIMED_OUT, "{n} task{s}; try "},
		[FAILURE_INTERRUPTED] =
			{REMARK_TASKS_INTERRUPTED,
			 "{n} task{s}, through no fault of the job; run again with "},
		[FAILURE_CANCELLED] = {REMARK_TASKS_CANCELLED, "{n} task{s}; to run again, use "},
		[FAILURE_OTHER] = {REMARK_TASKS_FAILED,
				   "{n} task{s} that no size will mend; see the output, then use "},
	};
	const struct failures *const failures = &summary->distribution.failures;
	const char *text = causes[failure].text;
	struct buffer options = {0};
	struct advice advice;
	const size_t count = failures_add_array_option(&options, failures, 1U << failure, throttle);

	if (!count)
		return;
	if (failure == FAILURE_MEMORY || failure == FAILURE_TIME) {
		const struct view_context *const context = summary->context;
		struct requirement killed =
			failure == FAILURE_MEMORY ? failures->out_of_memory : failures->out_of_time;

		past_runs_add_to(context->past, summary->first, NULL, context->policy, &killed);
		view_advice(context, &killed, true, &advice);
		text = advice_is_over_limit(&advice)
			       ? "{n} task{s}, past the limit below; elsewhere, use "
			       : text;
		buffer_add(&options, advice_has_options(&advice) ? " " : "");
		advice_add_options(&options, &advice);
		if (failure == FAILURE_TIME &&
		    (killed.excuses.of_all & FINDING_BIT(FINDING_TIMEOUT)))
			text = "{n} task{s}, as this site expects; to run again, use ";
		if (killed.killed_at_unknown_memory || killed.killed_at_unknown_time)
			text = failure == FAILURE_MEMORY
				       ? "{n} task{s}; try twice the memory, with "
				       : "{n} task{s}; try twice the time, with ";
	}
	phrase(document_add_remark(document, causes[failure].remark), text, (amount)count);
	*document_add_span(document, SPAN_CODE) = options;
}

static void write_failed_tasks(const struct summary *summary, struct document *document)
{
	const struct failures *const failures = &summary->distribution.failures;
	size_t causes = 0;

	for (enum failure failure = FAILURE_MEMORY; failure < FAILURE_COUNT; failure++)
		causes += failures->tasks[failure].blocks.count > 0;
	if (!causes)
		return;
	const amount throttle = view_array_throttle(summary->context, summary->first,
						    &summary->distribution.requirement);

	for (enum failure failure = FAILURE_MEMORY; failure < FAILURE_COUNT; failure++)
		write_failure(summary, failure, throttle, document);
	if (causes > 1) {
		document_add_remark(document, REMARK_TO_RUN_AGAIN);
		failures_add_array_option(document_add_span(document, SPAN_CODE), failures, ~0U,
					  throttle);
	}
	describe_array_extent_line(array_extent_line(summary->context, summary->first),
				   document_add_remark(document, REMARK_SCRIPT));
}

static void describe_use(const struct distribution *distribution, struct buffer *out)
{
	const amount *const of = distribution->totals.of;
	struct usage usage;

	totals_to_usage(&distribution->totals, &usage);
	if (unknown_or_zero(of[TOTAL_CPU_TIME]))
		return;
	phrase(out, "CPU {%}, memory {%}, time {%}, over ", usage.cpu_efficiency,
	       usage.memory_efficiency, usage.time_efficiency);
	totals_add_hours(out, &distribution->totals);
	if (of[TOTAL_UNMEASURED] > 0)
		phrase(out, "; {n} job{s} not measured", of[TOTAL_UNMEASURED]);
}

static void describe_gpu_use(const struct totals *totals, struct buffer *out)
{
	const amount *const of = totals->of;
	struct usage usage;

	totals_to_usage(totals, &usage);
	if (unknown_or_zero(of[TOTAL_GPU_JOBS]))
		return;
	phrase(out, "{n} job{s} had ", of[TOTAL_GPU_JOBS]);
	phrase(out, usage.gpus > 1 && of[TOTAL_GPU_JOBS] > 1 ? "up to {n}" : "{n}", usage.gpus);
	if (known(usage.gpu_efficiency))
		phrase(out, ", with {%} mean use", usage.gpu_efficiency);
	if (known(usage.gpu_peak))
		phrase(out, ", with peaks that average {%} (highest samples, not means)",
		       usage.gpu_peak);
	if (of[TOTAL_SHARED_GPU_JOBS] > 0)
		phrase(out, "; {n} had shards or MPS, which have no GPU hours",
		       of[TOTAL_SHARED_GPU_JOBS]);
}

static void describe_memory_floor(const struct distribution *distribution, struct buffer *out)
{
	const amount floor = distribution->requirement.memory_floor;

	if (floor > or_else(distribution->totals.of[LARGEST_NODE_MEMORY_PEAK], 0))
		phrase(out,
		       "a job whose peak is unknown, and is left out below, held at least {size}",
		       floor);
}

static void describe_array(const struct job *first, struct buffer *out)
{
	buffer_add_number(out, first->array_id);
	if (first->name)
		buffer_printf(out, " (%s)", first->name);
	if (first->user)
		buffer_printf(out, " of %s", first->user);
	if (first->cluster)
		buffer_printf(out, " on %s", first->cluster);
}

/* It needs a title, unless it continues a document that has one. */
static void draw_opening(const struct distribution *distribution, struct document *document)
{
	if (!document_length(document))
		phrase(document_add_block(document, BLOCK_TITLE),
		       distribution->array ? "Array {n}" : "Summary of jobs", distribution->array);
	write_summary_use_chart(distribution, document);
}

static void write_heading(struct summary *summary, struct document *document)
{
	struct distribution *const distribution = &summary->distribution;

	if (summary->context->style->format->draws)
		draw_opening(distribution, document);
	if (distribution->array) {
		describe_array(summary->first, document_add_remark(document, REMARK_ARRAY));
		describe_states(distribution, document_add_remark(document, REMARK_TASKS));
		write_failed_tasks(summary, document);
	} else {
		describe_states(distribution, document_add_remark(document, REMARK_JOBS));
		describe_failed_jobs(distribution,
				     document_add_remark(document, REMARK_ENDED_BADLY));
	}
}

static void describe_why_not_lower(const struct summary *summary, const struct advice *advice,
				   struct buffer *out)
{
	const struct distribution *const distribution = &summary->distribution;
	uint64_t unfinished = 0;
	uint64_t cut_short = 0;

	for (enum state state = STATE_PENDING; state < STATE_COUNT; state++)
		*(state_is_unfinished(state) ? &unfinished : &cut_short) +=
			state == STATE_COMPLETED ? 0 : distribution->states[state];
	if (!known(advice->asked.memory))
		buffer_add(out, "the memory that was asked for is not known");
	else if (unfinished)
		phrase(out, "{n} still to finish, and may need more", (amount)unfinished);
	else if (cut_short && (summary->workloads.family || distribution->requirement.same_input))
		phrase(out, "{n} ended early, and may need more", (amount)cut_short);
	else if (distribution->too_short && (distribution->requirement.same_input ||
					     advice->sizing.memory_doubt == DOUBT_SAMPLES))
		phrase(out, "{n} ran for under {span}, too briefly to be sized by Slurm's samples",
		       (amount)distribution->too_short, summary->context->policy->min_elapsed);
	else if (distribution->requirement.lone_task)
		buffer_add(out, "one task is no ground for less, as its script serves others too");
	else if (distribution->array && !summary->whole_array)
		buffer_add(out, "these are only some of the array's tasks");
	else
		describe_doubt(out, advice->sizing.memory_doubt, &distribution->requirement.shape);
}

static void write_advice(const struct summary *summary, const struct requirement *requirement,
			 const struct advice *advice, struct document *document)
{
	remark_on_advice(summary->context, requirement, advice, document);
	if (requirement->has_evidence && !advice_is_over_limit(advice) &&
	    unknown_or_at_least(advice->next.memory, advice->asked.memory) &&
	    !advice->sizing.memory_is_guess)
		describe_why_not_lower(summary, advice,
				       document_add_remark(document, REMARK_NOT_LOWERED));
	if (summary->workloads.mixed)
		buffer_add(document_add_remark(document, REMARK_MIXED_JOBS),
			   "they are not runs of one workload, so no one request suits them; "
			   "'--by user,rule' sizes each kind");
}

/* Which task is small is known only for the inputs that they had. */
static void write_split(const struct summary *summary, struct requirement requirement,
			amount advised, struct document *document)
{
	struct advice advice;

	requirement.same_input = true;
	view_advice(summary->context, &requirement, true, &advice);
	/* Its saving would be against more than the summary has just advised. */
	if (unknown_or_at_most(advice.next.memory, advised))
		summary_write_split(&summary->distribution, summary->context->policy, &advice,
				    document);
}

void summary_advise(struct summary *summary, struct requirement *requirement, struct advice *advice)
{
	const struct view_context *const context = summary->context;
	const bool of_array = summary->distribution.array != 0;

	*requirement = summary->distribution.requirement;
	requirement_of_gathered(requirement, &summary->workloads);
	summary->whole_array |=
		unchosen_allow_for(&summary->unchosen, &summary->workloads, requirement);
	if (of_array && array_coverage_hold(&summary->coverage, !context->on_site, requirement))
		summary->whole_array = false;
	if (of_array)
		past_runs_add_to(context->past, summary->first, NULL, context->policy, requirement);
	view_advice(context, requirement, true, advice);
}

void summary_write(struct summary *summary, struct document *document)
{
	const struct view_context *const context = summary->context;
	const struct what_if_terms terms = context->options->what_if;
	struct distribution *const distribution = &summary->distribution;
	struct requirement requirement;
	const bool charted = distribution->count >= LEAST_FOR_CHARTS;
	struct advice advice;

	summary_advise(summary, &requirement, &advice);
	write_heading(summary, document);
	write_advice(summary, &requirement, &advice, document);
	if (summary->workloads.family)
		remark_on_script(context, summary->first, buffer_text(&summary->fixed_sizes),
				 &advice, document);
	describe_use(distribution, document_add_remark(document, REMARK_EFFICIENCY));
	describe_gpu_use(&distribution->totals, document_add_remark(document, REMARK_GPUS));
	describe_memory_floor(distribution, document_add_remark(document, REMARK_ABOUT_MEMORY));
	describe_findings(distribution, document_add_remark(document, REMARK_FINDINGS));
	remark_on_guidance(document, context->policy, distribution->findings);
	if (!distribution->count)
		return;
	const struct percentiles memory =
		summary_write_charts(distribution, context->policy,
				     !charted			     ? HISTOGRAMS_NONE
				     : context->style->format->draws ? HISTOGRAMS_DRAWN
								     : HISTOGRAMS_AS_TABLE,
				     document);

	if (charted || known(terms.node_memory) || terms.slack > 1)
		summary_write_what_if(distribution, &memory, advice.next.memory, terms, document);
	if (charted && !(distribution->array && array_extent_line(context, summary->first)))
		write_split(summary, requirement, advice.next.memory, document);
}

void summary_free(struct summary *summary)
{
	distribution_free(&summary->distribution);
	free(summary->first);
	workload_set_free(&summary->workloads);
	summary->first = NULL;
	unchosen_free(&summary->unchosen);
	array_coverage_free(&summary->coverage);
	buffer_free(&summary->fixed_sizes);
	buffer_free(&summary->scratch);
}
