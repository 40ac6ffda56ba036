#include "analysis/usage/sampling.h"

#include "analysis/usage/steps.h"

amount sampling_period(const struct assessment *assessment)
{
	const amount asked = assessment->submission.sampling_seconds;

	if (known(assessment->site.sampling_period))
		return or_else(asked, assessment->site.sampling_period);
	/* By default that gives Slurm's own 30 seconds. */
	return larger(asked,
		      assessment->policy->min_elapsed / assessment->policy->samples_to_size_by);
}

/* The kernel counts all CPU time, so what the samples lack was used by programs they never saw. */
static bool samples_missed_the_work(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;
	amount sampled = 0;
	amount used = 0;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		if (known(step->sampled_cpu.total)) {
			sampled += step->sampled_cpu.total;
			used += step_cpu(job, step);
		}
	}
	return used >= MICROSECONDS &&
	       sampled < part_of(assessment->policy->sampled_cpu_at_least, used);
}

bool samples_missed_a_program(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;
	const amount period = sampling_period(assessment);

	if (assessment->usage.memory_of_one_step)
		return true;
	if (assessment->usage.sampled_no_memory || samples_missed_the_work(assessment))
		return true;
	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);

		if (step->id != STEP_EXTERN && step_cpu(job, step) >= MICROSECONDS &&
		    (step->elapsed < period ||
		     unknown_or_zero(larger(step->memory.total, step->memory.most))))
			return true;
	}
	return false;
}

bool memory_is_undersampled(const struct assessment *assessment)
{
	const struct policy *const policy = assessment->policy;
	const amount period = sampling_period(assessment);
	amount enough = period * policy->samples_to_size_by;

	/* With frequent samples, the site's MinElapsed says how short a run may be judged. */
	if (known(assessment->site.sampling_period) && period <= policy->short_runs_count_up_to)
		enough = smaller(enough,
				 larger(policy->min_elapsed, period * policy->periods_in_full_run));
	return assessment->job->elapsed < enough || samples_missed_a_program(assessment);
}

struct why_unsampled why_unsampled(const struct job *job)
{
	static const char not_owner[] =
		"Slurm shows running steps only to the job's owner and root";

	switch (job->why_no_usage) {
	case NO_USAGE_NOT_OWNER:
		return (struct why_unsampled){not_owner, not_owner};
	case NO_USAGE_OTHER_CLUSTER:
		return (struct why_unsampled){
			"the job is on another cluster",
			"running steps can be measured only from their own cluster"};
	case NO_USAGE_NO_ANSWER:
	case NO_USAGE_OUT_OF_DATE:
		return (struct why_unsampled){
			"sstat gave no answer",
			"Slurm stores a step's usage when it ends, and sstat gave none for now"};
	default:
		return (struct why_unsampled){NULL,
					      "Slurm stores a step's usage only when it ends"};
	}
}
