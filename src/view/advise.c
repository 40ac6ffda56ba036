/* --advise and --patch: one request that covers all the jobs, and nothing else. */

#include <stdlib.h>

#include "analysis/advice/mismatch.h"
#include "analysis/groups/array_coverage.h"
#include "analysis/groups/failures.h"
#include "base/diagnostics.h"
#include "base/environment.h"
#include "base/scan.h"
#include "output/patch.h"
#include "view/basis.h"
#include "view/limit_remarks.h"
#include "view/script_remarks.h"
#include "view/verdict.h"
#include "view/views.h"

struct advise {
	struct view view;
	const struct view_context *context;
	struct requirement requirement;
	struct workload_set workloads;
	struct mismatches mismatches;
	struct failures failures;
	struct array_coverage coverage;
	/* What to say of the script, on standard error. */
	struct buffer notes;
	struct job *first;
};

/* Jobs that no id named were chosen by a name, which the caller may have given for the script's. */
static void compare_names(struct advise *advise, const struct job *job)
{
	const struct view_context *const context = advise->context;
	struct buffer *const out = &advise->mismatches.mended_by[SBATCH_OTHER];

	if (out->length || (context->subject_was_chosen && context->on_site) ||
	    script_file_has_name_of(context->script, job))
		return;
	buffer_add(out, "the script's jobs are named '");
	script_file_add_job_name(out, context->script);
	buffer_printf(out, "', but this one is named '%s'", job->name);
}

static bool add(struct view *view, const struct job *job)
{
	struct advise *const advise = (struct advise *)view;
	const struct view_context *const context = advise->context;
	struct row row;

	view_job_row(context, job, view->needs,
		     selection_takes_whole_array(context->selection, job), &row);
	if (context->script) {
		mismatches_note(&advise->mismatches, job, &row.requirement);
		compare_names(advise, job);
	}
	if (context->options->failed_only)
		failures_add(&advise->failures, &row.assessment, &row.requirement);
	array_coverage_add(&advise->coverage, &row.assessment);
	if (!advise->notes.length)
		describe_fixed_sizes(&row.assessment, &advise->notes);
	if (!advise->first)
		advise->first = job_copy_outline(job);
	requirement_merge(&advise->requirement, &row.requirement);
	workload_set_add(&advise->workloads, job);
	return true;
}

static bool no_advice(struct error *error, const char *why)
{
	error_set(error, STATUS_NOTHING, "no safe advice: %s", why);
	return false;
}

static const char *why_none(const struct requirement *requirement)
{
	if (!requirement->jobs)
		return "no job was chosen";
	if (requirement->heterogeneous)
		return "a heterogeneous job has no single request; its report says what each part "
		       "needs";
	if (requirement->excuses.all_sat_idle)
		return "the interactive session seems to have sat idle until its limit";
	if (requirement->jobs > 1 && requirement->again.memory_is_guess)
		return "one of these jobs needs more memory, but no one option suits them all; "
		       "name that job alone";
	if (requirement->has_evidence)
		return "too little is known of what the job asked for";
	return requirement->unfinished ? "the job has not ended; --wait waits for it"
				       : "the job has no usage on record";
}

/* Jobs of different kinds are no more evidence for each other than one run. */
static void count_as_one_run(struct evidence *evidence)
{
	const amount runs = evidence_elapsed(evidence).runs;

	evidence->memory.runs = smaller(evidence->memory.runs, 1);
	evidence->classes_mixed = true;
	for (size_t i = 0; runs > 1 && i < evidence->class_count; i++)
		evidence->classes[i].elapsed.runs /= runs;
}

static bool can_run_in_part(const struct advise *advise, struct error *error)
{
	const uint32_t line = array_extent_line(advise->context, advise->first);
	struct buffer why = {0};

	describe_array_extent_line(line, &why);
	if (line)
		no_advice(error, buffer_text(&why));
	buffer_free(&why);
	return !line;
}

static bool choose_failed(const struct advise *advise, struct requirement *requirement,
			  struct error *error)
{
	if (!advise->workloads.family && advise->requirement.jobs > 1)
		return fail_usage(error, "--failed takes one job or array; name it");
	*requirement = advise->failures.out_of_memory;
	requirement_merge(requirement, &advise->failures.out_of_time);
	if (!requirement->jobs)
		return no_advice(
			error,
			"nothing ran out of memory or time, so no larger request would mend it");
	return can_run_in_part(advise, error);
}

static void add_failed_tasks(const struct advise *advise, struct buffer *out)
{
	const amount throttle =
		view_array_throttle(advise->context, advise->first, &advise->requirement);
	const size_t count = failures_add_array_option(
		out, &advise->failures, 1U << FAILURE_MEMORY | 1U << FAILURE_TIME, throttle);

	buffer_add(out, count ? " " : "");
	if (count > 1 && !known(throttle))
		print_diagnostic(
			"cannot tell whether the array had a throttle; if it had, add it to "
			"--array, as in %%10");
}

/* What goes on standard output has no room for remarks, so these go to standard error. */
static bool is_within_limits(const struct view_context *context,
			     const struct requirement *requirement, const struct advice *advice,
			     struct error *error)
{
	struct buffer text = {0};

	describe_limits(context, requirement, advice, &text);
	if (advice_is_over_limit(advice)) {
		warn_of_slow_command(context->facts);
		no_advice(error, buffer_text(&text));
	} else if (text.length) {
		print_diagnostic("%s", buffer_text(&text));
	}
	buffer_free(&text);
	return !advice_is_over_limit(advice);
}

/* sbatch obeys those lines too, so a new #SBATCH line may not count. */
static bool can_be_patched(const struct script_file *script, struct error *error)
{
	if (script->submission.foreign_line)
		error_set(error, STATUS_NOTHING,
			  "no safe patch: line %u asks for resources with #PBS or #BSUB; write it "
			  "as #SBATCH, or use --advise",
			  script->submission.foreign_line);
	return !script->submission.foreign_line;
}

/* These override the script's option of the same form, so its new value would not count. */
static bool is_not_overridden(const struct advice *advice, struct error *error)
{
	static const char *const variables[SBATCH_KEY_COUNT] = {
		[SBATCH_MEMORY] = "SBATCH_MEM_PER_NODE",
		[SBATCH_MEMORY_PER_CPU] = "SBATCH_MEM_PER_CPU",
		[SBATCH_MEMORY_PER_GPU] = "SBATCH_MEM_PER_GPU",
		[SBATCH_TIME] = "SBATCH_TIMELIMIT",
	};

	for (enum sbatch_key key = 0; key < SBATCH_KEY_COUNT; key++) {
		const char *const text = variables[key] ? environment_text(variables[key]) : NULL;

		if (text && differ(sbatch_value_of_text(key, text), advice->options[key])) {
			error_set(
				error, STATUS_NOTHING,
				"no safe patch: %s in the environment overrides the script; unset "
				"it, or use --advise",
				variables[key]);
			return false;
		}
	}
	return true;
}

static bool suits_script(struct advise *advise, const struct advice *advice, struct error *error)
{
	const char *const mismatch = mismatches_left(&advise->mismatches, advice);

	if (mismatch)
		error_set(error, STATUS_NOTHING,
			  "no safe patch: %s; check the job id and the script, or use --advise",
			  mismatch);
	return !mismatch && is_not_overridden(advice, error);
}

static void print_script_notes(struct advise *advise, const struct advice *advice)
{
	describe_unseen_script(advise->context, advise->first, advice, &advise->notes);
	if (advise->notes.length)
		print_diagnostic("%s", buffer_text(&advise->notes));
}

static bool refuse_unknown_form(const struct advise *advise, struct error *error)
{
	struct buffer why = {0};
	struct buffer tasks = {0};

	buffer_add(&why, "the job needs more memory, but the form of its request is unknown; use "
			 "--patch SCRIPT");
	if (advise->context->options->failed_only)
		add_failed_tasks(advise, &tasks);
	if (tasks.length)
		buffer_printf(&why, " without --failed, and then submit with %s",
			      trim(buffer_text(&tasks)));
	no_advice(error, buffer_text(&why));
	buffer_free(&tasks);
	buffer_free(&why);
	return false;
}

/* The other options alone would send the job to be killed again. */
static bool kills_are_sized(const struct requirement *requirement, struct error *error)
{
	struct buffer what = {0};

	describe_unsized_kills(requirement, &what);
	const bool sized = !what.length;

	if (!sized)
		error_set(error, STATUS_NOTHING, "no safe advice: the job needs more %s",
			  buffer_text(&what));
	buffer_free(&what);
	return sized;
}

static bool finish(struct view *view, struct error *error)
{
	struct advise *const advise = (struct advise *)view;
	const struct view_context *const context = advise->context;
	struct buffer *const out = &context->output->text;
	struct requirement requirement = advise->requirement;
	struct advice advice;

	if (context->script && !can_be_patched(context->script, error))
		return false;
	if (!context->options->failed_only &&
	    array_coverage_hold(&advise->coverage, !context->on_site, &requirement))
		buffer_add_item(&advise->notes, "; ",
				"nothing is lowered, as these are only some of the array's tasks");
	if (context->options->failed_only && !choose_failed(advise, &requirement, error))
		return false;
	if (advise->workloads.mixed)
		count_as_one_run(&requirement.evidence);
	else if (advise->first)
		past_runs_add_to(context->past, advise->first, context->selection, context->policy,
				 &requirement);
	view_advice(context, &requirement, context->script != NULL, &advice);
	if (requirement.killed_after_cut)
		return no_advice(error,
				 "the job was killed after its memory was cut; give "
				 "--mem-update a larger margin or a later time, or leave it out");
	if (!kills_are_sized(&requirement, error) ||
	    !is_within_limits(context, &requirement, &advice, error))
		return false;
	if (advice.memory_per == PER_UNKNOWN && !context->script && !requirement.heterogeneous &&
	    advice.next.memory > advice.asked.memory)
		return refuse_unknown_form(advise, error);
	if (!advice_has_options(&advice))
		return no_advice(error, why_none(&requirement));
	if (context->script && !suits_script(advise, &advice, error))
		return false;
	describe_unknown_time_limit(&requirement, &advice, &advise->notes);
	describe_kept_time_limit(&requirement, &advice, &advise->notes);
	print_script_notes(advise, &advice);
	if (context->script) {
		patch_add(out, context->script, advise->first->submit_line, &advice);
		return true;
	}
	if (context->options->failed_only)
		add_failed_tasks(advise, out);
	advice_add_options(out, &advice);
	buffer_add_char(out, '\n');
	return true;
}

static void close_advise(struct view *view)
{
	struct advise *const advise = (struct advise *)view;

	mismatches_free(&advise->mismatches);
	array_coverage_free(&advise->coverage);
	buffer_free(&advise->notes);
	failures_free(&advise->failures);
	workload_set_free(&advise->workloads);
	free(advise->first);
	free(advise);
}

static struct view *open_advise(const struct view_context *context, struct error *error)
{
	struct advise *const advise = alloc_zeroed(1, sizeof *advise);

	(void)error;
	advise->view = (struct view){NEEDS_FOR_PAST_RUNS | NEED_SCRIPT, add, finish, close_advise};
	advise->context = context;
	if (context->script)
		advise->mismatches.script = &context->script->submission;
	return &advise->view;
}

const struct view_type view_advise = {
	.option = "advise",
	.gives_request = true,
	.value = "[ENGINE]",
	.help = "only sbatch's options; or snakemake or nextflow",
	.with_value = &view_workflow,
	.accepts = ACCEPTS_SAME_INPUT | ACCEPTS_FAILED,
	.introduces = ACCEPTS_FAILED,
	.jobs = JOBS_WHOLE_ARRAYS,
	.live = QUERY_LIVE_USAGE,
	.wants_past_runs = true,
	.default_window = PAST_RUN_WINDOW,
	.open = open_advise,
};

const struct view_type view_patch = {
	.option = "patch",
	.gives_request = true,
	.value = "SCRIPT",
	.help = "the same advice as a diff of the script",
	.accepts = ACCEPTS_SAME_INPUT,
	.introduces = ACCEPTS_SAME_INPUT,
	.jobs = JOBS_WHOLE_ARRAYS,
	.live = QUERY_LIVE_USAGE,
	.wants_past_runs = true,
	.default_window = PAST_RUN_WINDOW,
	.reads_script = true,
	.open = open_advise,
};
