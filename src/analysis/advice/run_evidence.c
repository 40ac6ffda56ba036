#include "analysis/advice/run_evidence.h"

#include "analysis/usage/idleness.h"
#include "analysis/usage/outcome.h"
#include "analysis/usage/sampling.h"
#include "analysis/usage/session.h"
#include "analysis/usage/steps.h"

bool shows_whole_need(const struct assessment *assessment)
{
	return ran_to_its_end(assessment) && usage_is_measured(&assessment->usage) &&
	       !is_incomplete(assessment) && !has_idle_nodes(assessment) &&
	       !assessment->job->resized;
}

bool timed_out_at_work(const struct assessment *assessment)
{
	return timed_out(assessment) && !ran_out_of_memory(assessment) &&
	       !may_have_hung(assessment);
}

/* A short run has few samples, and may have been a trial or have found nothing to do. */
static amount weight_of_length(const struct assessment *assessment, amount period)
{
	return period > 0 ? smaller(or_else(assessment->job->elapsed, 0) /
					    (period * assessment->policy->periods_in_full_run),
				    1)
			  : known(assessment->job->elapsed);
}

static amount memory_weight(const struct assessment *assessment)
{
	const amount period = sampling_period(assessment);
	/* The traces show what a short run is worth only at Slurm's default period. */
	const bool too_sparse = period > assessment->policy->short_runs_count_up_to &&
				memory_is_undersampled(assessment);
	const bool sampled = assessment->job->elapsed > period && !too_sparse &&
			     assessment->usage.peaks.node_memory > 0 &&
			     !samples_missed_a_program(assessment);

	return sampled && shows_whole_need(assessment) ? weight_of_length(assessment, period) : 0;
}

static amount time_weight(const struct assessment *assessment)
{
	const struct policy *const policy = assessment->policy;

	/* A run after a requeue may have done only what its checkpoint had left. */
	if (!shows_whole_need(assessment) || assessment->job->earlier_runs)
		return 0;
	return weight_of_length(assessment, policy->min_elapsed / policy->samples_to_size_by);
}

static amount cpus_shown_to_do(const struct assessment *assessment, amount asked)
{
	if (!can_be_sized(assessment) ||
	    !(shows_whole_need(assessment) || timed_out_at_work(assessment)))
		return 0;
	return surely_has_idle_cpus(assessment) ? smaller(needed_cpus(assessment), asked) : asked;
}

struct run_evidence run_evidence_of(const struct assessment *assessment,
				    const struct request_shape *shape, const struct request *asked)
{
	const struct job *const job = assessment->job;
	const struct peaks *const peaks = &assessment->usage.peaks;
	const bool succeeded = ran_to_its_end(assessment);
	/* More time would not have helped a run that hung, so its time is no floor. */
	const bool hung = !succeeded && has_ended(job) &&
			  (may_have_hung(assessment) || sat_idle_until_limit(assessment));

	return (struct run_evidence){
		.start = or_else(job->start, job->id),
		.end = or_else(job->end, job->id),
		.nodes = job_nodes(job),
		.cpus = asked->cpus,
		.memory_request =
			asked->memory / (ran_out_of_memory(assessment) ? job_memory_cut(job) : 1),
		.time_limit = job->state == STATE_TIMEOUT && !isfinite(asked->time) ? job->elapsed
										    : asked->time,
		.peak = peaks->node_memory,
		/* Steps that ask for memory of their own would wait for each other, or be refused.
		 */
		.worst_peak = larger(worst_peak(assessment, shape), peaks->reserved_by_steps),
		.elapsed = hung ? UNKNOWN : job->elapsed,
		.work = assessment->usage.total_cpu,
		.needed_cpus = cpus_shown_to_do(assessment, asked->cpus),
		.memory_weight = memory_weight(assessment),
		.time_weight = time_weight(assessment),
		.succeeded = succeeded,
		.filled_memory = filled_its_memory(assessment),
		.killed_for_memory = needed_more_memory(assessment),
		.unfinished = !has_ended(job),
		.killed_for_time = timed_out(assessment) && !hung,
	};
}
