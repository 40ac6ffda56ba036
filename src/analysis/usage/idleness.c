#include "analysis/usage/idleness.h"

#include "analysis/usage/gpu_samples.h"
#include "analysis/usage/outcome.h"
#include "analysis/usage/request_form.h"

bool has_idle_nodes(const struct assessment *assessment)
{
	return assessment->usage.peaks.idle_nodes > 0 &&
	       assessment->usage.shortfall != SHORT_OF_STEPS;
}

amount usable_cpus(const struct assessment *assessment)
{
	const amount mean = assessment->usage.cpu_time / assessment->job->elapsed;

	if (got_cpus_for_memory(assessment))
		return cpus_asked_for(assessment);
	return has_second_threads(assessment) ? mean / 2 : mean;
}

amount busy_cpus(const struct assessment *assessment)
{
	return assessment->usage.total_cpu / if_positive(assessment->job->elapsed);
}

bool may_have_hung(const struct assessment *assessment)
{
	return busy_cpus(assessment) < assessment->policy->no_work_below / 100 &&
	       unknown_or_zero(job_top_gpu_sample(assessment->job)) &&
	       unknown_or_zero(assessment->usage.gpu_efficiency) && !is_incomplete(assessment) &&
	       !has_idle_nodes(assessment);
}

amount needed_cpus(const struct assessment *assessment)
{
	const amount busy = busy_cpus(assessment);

	return busy < 1 ? 1 : round_up_to(busy - (1 - assessment->policy->whole_cpu_from / 100), 1);
}

/* A GPU that has no mean is not blamed. */
static struct idle_gpus idle_by_mean(const struct assessment *assessment)
{
	const struct usage *const usage = &assessment->usage;
	const amount gpus = larger(usage->gpus, usage->gpus_with_mean);
	const amount idle = (1 - usage->gpu_efficiency / 100) * usage->gpus_with_mean;
	const bool low = usage->gpu_efficiency < assessment->policy->idle_gpus_below;

	if (usage->unused_gpus > 0 && usage->unused_gpus < gpus)
		return (struct idle_gpus){GPUS_SOME_UNUSED, gpus - usage->unused_gpus,
					  (low ? idle : usage->unused_gpus) / gpus};
	if (low)
		return (struct idle_gpus){GPUS_LOW_MEAN, UNKNOWN, idle / gpus};
	return (struct idle_gpus){GPUS_NOT_IDLE, usage->gpus, 0};
}

/* A large model is spread over GPUs for their memory, though only one works at a time. */
static amount gpus_needed(const struct assessment *assessment, amount busy)
{
	const amount filled =
		assessment->usage.gpu_memory / if_positive(assessment->policy->memory_of_one_gpu);

	return known(busy) ? round_up_to(larger(larger(busy, filled), 1), 1) : UNKNOWN;
}

/* Slurm keeps only peaks, which bound the mean: they can prove idleness, and never the opposite. */
static struct idle_gpus idle_by_peaks(const struct assessment *assessment)
{
	const struct usage *const usage = &assessment->usage;
	const amount low = assessment->policy->idle_gpus_below;
	/* Steps that run together add up, and nodes with no step may have worked unseen. */
	const amount busy =
		has_idle_nodes(assessment)
			? UNKNOWN
			: gpus_busy_at_most(assessment->job, usage->peaks.steps_at_once);
	const amount mean = or_else(busy * 100 / usage->gpus, usage->gpu_peak);
	const amount needed = gpus_needed(assessment, busy);

	/* One busy GPU among eight is low across them too, but there the program does run on one.
	 */
	if (usage->gpu_peak < low && mean < low &&
	    (unknown_or_below(busy, 0.5) || needed * 2 > usage->gpus))
		return (struct idle_gpus){GPUS_LOW_PEAK, UNKNOWN, 1 - mean / 100};
	if (needed * 2 <= usage->gpus)
		return (struct idle_gpus){GPUS_FIT_ON_FEWER, needed, 1 - needed / usage->gpus};
	if (busy <= usage->gpus - 1 && step_with_gpuless_task(assessment->job) != NO_STEP)
		return (struct idle_gpus){GPUS_TASK_WITHOUT, usage->gpus - 1, 1 / usage->gpus};
	return (struct idle_gpus){GPUS_NOT_IDLE, usage->gpus, 0};
}

/* A GPU at work keeps about one CPU busy, so only those beyond the busy CPUs were surely idle. */
static struct idle_gpus allow_for_unseen_gpus(const struct assessment *assessment,
					      struct idle_gpus idle)
{
	const amount unfed = 1 - needed_cpus(assessment) / assessment->usage.gpus;

	if (idle.proof != GPUS_NOT_IDLE && samples_are_of_last_gpu(assessment->job) != ANSWER_NO)
		idle.share = unfed >= 0.5 ? smaller(idle.share, unfed) : UNKNOWN;
	return idle;
}

struct idle_gpus idle_gpus_of(const struct assessment *assessment)
{
	const struct usage *const usage = &assessment->usage;
	const struct idle_gpus none = {GPUS_NOT_IDLE, usage->gpus, 0};

	if (unknown_or_zero(usage->gpus) || !can_be_sized(assessment))
		return none;
	/* A program needs a CPU to hand a GPU its work. sacct may cut CPU time to the second, which
	 * hides that in a brief run. */
	if (!known(usage->gpu_efficiency) && !known(usage->gpu_peak) && may_have_hung(assessment) &&
	    part_of(assessment->policy->no_work_below, assessment->job->elapsed) >= 1)
		return (struct idle_gpus){GPUS_WITHOUT_CPU_WORK, UNKNOWN, 1};
	/* A small part of a GPU may be all that such a job asked for. */
	if (assessment->job->gpu_kind.shared)
		return none;
	if (known(usage->gpu_efficiency))
		return idle_by_mean(assessment);
	if (!known(usage->gpu_peak) || is_incomplete(assessment))
		return none;
	return allow_for_unseen_gpus(assessment, idle_by_peaks(assessment));
}

bool has_idle_gpus(const struct assessment *assessment)
{
	return idle_gpus_of(assessment).proof != GPUS_NOT_IDLE;
}

bool gpus_were_judged(const struct assessment *assessment)
{
	const struct usage *const usage = &assessment->usage;

	if (known(usage->gpu_efficiency))
		return true;
	return known(usage->gpu_peak) && !is_incomplete(assessment) &&
	       samples_are_of_last_gpu(assessment->job) == ANSWER_NO;
}

bool has_starved_gpus(const struct assessment *assessment)
{
	const struct usage *const usage = &assessment->usage;
	const struct policy *const policy = assessment->policy;
	const amount use = or_else(usage->gpu_efficiency, usage->gpu_peak);

	if (unknown_or_zero(use) || use >= policy->starved_gpus_below ||
	    assessment->job->gpu_kind.shared || is_incomplete(assessment) ||
	    has_idle_nodes(assessment) ||
	    unknown_or_below(busy_cpus(assessment),
			     part_of(policy->starved_gpus_cpus_from, usable_cpus(assessment))))
		return false;
	if (known(usage->gpu_efficiency))
		return usage->unused_gpus == 0;
	/* One GPU in full use among several has the same sum as all of them starved. */
	const amount busy = gpus_busy_at_most(assessment->job, usage->peaks.steps_at_once);

	return busy * 100 < policy->starved_gpus_below * usage->gpus &&
	       (busy * 100 < policy->starved_gpus_below ||
		(usage->tasks >= usage->gpus &&
		 samples_are_of_last_gpu(assessment->job) == ANSWER_NO)) &&
	       step_with_gpuless_task(assessment->job) == NO_STEP;
}

/* The CPUs that go with a GPU at work are no waste, though it needs them only in bursts. */
static bool gpus_excuse_cpus(const struct assessment *assessment, amount unused)
{
	const struct usage *const usage = &assessment->usage;

	if (unknown_or_zero(usage->gpus))
		return false;
	const struct idle_gpus idle = idle_gpus_of(assessment);
	/* Never so if none was at work, as `needed` is then unknown. */
	const bool few = unused < idle.needed * assessment->policy->spare_cpus_per_gpu;

	if (!known(idle.share))
		return true;
	if (idle.proof != GPUS_NOT_IDLE)
		return few;
	return few || known(usage->gpu_efficiency) || usage->gpu_memory > 0 ||
	       job_top_gpu_sample(assessment->job) > 0;
}

bool has_idle_cpus(const struct assessment *assessment)
{
	const amount usable = usable_cpus(assessment);
	const amount unused = usable - busy_cpus(assessment);

	if (!can_be_sized(assessment) || is_incomplete(assessment) || has_idle_nodes(assessment))
		return false;
	if (gpus_excuse_cpus(assessment, unused))
		return false;
	return usable > 1 && unused >= assessment->policy->whole_cpu_from / 100 &&
	       usable - unused < part_of(assessment->policy->idle_cpus_below, usable);
}

/* Without samples, the CPU time of a killed step may lack the program that was running. */
static bool has_unsampled_kill(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;

	if (!job->step_count)
		return job->state == STATE_TIMEOUT || job->state == STATE_CANCELLED;
	for (size_t i = 0; i < job->step_count; i = job_next_unusual(job, i)) {
		const struct step *const step = JOB_STEP(job, i);

		if (step->state == STATE_CANCELLED && step->id != STEP_EXTERN &&
		    !known(step->sampled_cpu.total) &&
		    unknown_or_above(step->elapsed, assessment->policy->sampled_within))
			return true;
	}
	return false;
}

bool surely_has_idle_cpus(const struct assessment *assessment)
{
	/* A part of the CPU time would hardly come to just one busy CPU. */
	const bool one_busy = needed_cpus(assessment) == 1 &&
			      busy_cpus(assessment) >= assessment->policy->whole_cpu_from / 100;

	return has_idle_cpus(assessment) && (one_busy || !has_unsampled_kill(assessment));
}
