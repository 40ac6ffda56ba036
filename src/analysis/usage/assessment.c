#include "analysis/usage/assessment.h"

#include "script/program_sizes.h"

/* Up to 22.05 the batch step is purged before the others. */
static bool lost_batch_step(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;

	if (!job->step_count || job_has_step(job, STEP_BATCH) || job_has_step(job, STEP_UNNAMED))
		return false;
	return (assessment->submission.by_sbatch || job->array_id) &&
	       (!job->het_id || job->het_offset == 0);
}

static void complete_submission(struct assessment *assessment, uint32_t needs)
{
	const struct job *const job = assessment->job;
	struct submission *const submission = &assessment->submission;
	const enum memory_per form_in_script = submission->memory_per;

	if (job_is_from_nextflow(job))
		submission->warning_seconds =
			or_else(submission->warning_seconds, NEXTFLOW_WARNING);
	program_sizes_match_threads(&submission->commands, submission->cpus_per_task);
	/* As in sbatch, the command line overrides the script. */
	submission_read_line(submission, job->submit_line);
	/* It cannot override the form, so the script has changed, and the next run must follow it.
	 */
	if (form_in_script)
		submission->memory_per = form_in_script;
	assessment->has_script |= submission->scriptless;
	if (needs & NEED_SCRIPT)
		submission_read_steps(submission, job);
	program_sizes_match_threads(&submission->commands,
				    or_else(if_positive(job->requested_cpus), job->allocated.cpus));
}

void assess(struct assessment *assessment, const struct job *job, uint32_t needs,
	    const struct job_context *context)
{
	assessment->job = job;
	assessment->policy = context->policy;
	assessment->site = context->site ? *context->site : SITE_FACTS_UNKNOWN;
	assessment->submission = context->script ? *context->script : submission_blank;
	assessment->has_script = context->script != NULL;
	assessment->whole_array = context->whole_array;
	assessment->same_input = context->same_input;
	usage_of(job, needs, context->policy, &assessment->usage);
	if (!(needs & (NEED_FINDINGS | NEED_ADVICE)))
		return;
	complete_submission(assessment, needs);
	if (!assessment->usage.shortfall && lost_batch_step(assessment))
		assessment->usage.shortfall = SHORT_OF_STEPS;
}
