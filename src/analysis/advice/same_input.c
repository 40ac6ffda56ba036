#include "analysis/advice/same_input.h"

#include "analysis/advice/rounding.h"
#include "analysis/advice/run_evidence.h"
#include "analysis/usage/idleness.h"
#include "analysis/usage/outcome.h"
#include "analysis/usage/request_form.h"
#include "analysis/usage/sampling.h"

struct measured_run {
	const struct assessment *assessment;
	const struct policy *policy;
	const struct request_shape *shape;
	const struct request *asked;
	/* Only a whole, sound run of MinElapsed shows that less would do. */
	bool may_lower;
};

static enum doubt doubt_about_memory(const struct measured_run *run)
{
	const struct assessment *const assessment = run->assessment;
	const amount held_by_steps = larger(assessment->usage.peaks.reserved_by_steps,
					    memory_for_narrow_steps(assessment, run->shape));

	if (assessment->usage.memory_of_one_step)
		return DOUBT_SEFF;
	if (memory_is_undersampled(assessment))
		return DOUBT_SAMPLES;
	if (assessment->submission.commands.fix_memory ||
	    held_by_steps >= part_of(run->policy->lower_memory_below, run->asked->memory))
		return DOUBT_STEPS;
	if (assessment->site.limits_virtual_memory)
		return DOUBT_VIRTUAL;
	return memory_depends_on_layout(assessment, run->shape) ? DOUBT_LAYOUT : DOUBT_NONE;
}

/* The memory that a node needs, with headroom; unknown if it is not safe to lower. */
static amount lowered_memory(const struct measured_run *run, enum doubt doubt)
{
	const struct peaks *const peaks = &run->assessment->usage.peaks;

	if (!run->may_lower || doubt || !known(peaks->node_memory))
		return UNKNOWN;
	const amount peak = worst_peak(run->assessment, run->shape);

	if (unknown_or_at_least(peak, part_of(run->policy->lower_memory_below, run->asked->memory)))
		return UNKNOWN;
	/* Steps that ask for memory of their own would wait for each other, or be refused. */
	return larger(larger(with_headroom(run->policy, peak), run->shape->least_memory),
		      peaks->reserved_by_steps);
}

static void size_memory(const struct measured_run *run, struct sizing *sizing)
{
	const struct assessment *const assessment = run->assessment;
	const struct request *const asked = run->asked;
	const amount full = assessment->usage.node_memory_efficiency;
	const amount units = run->shape->memory_units;
	const amount lowered = typable_size(lowered_memory(run, sizing->memory_doubt) / units);
	const bool overflowed =
		full > run->policy->over_memory_from && !filled_its_memory(assessment);
	amount factor = overflowed ? with_headroom(run->policy, full / 100) : 1;

	sizing->memory_is_guess = needed_more_memory(assessment) &&
				  (known(asked->memory) || known(asked->memory_option));
	if (sizing->memory_is_guess)
		factor = larger(factor, run->policy->after_kill / 100);
	if (sizing->memory_is_guess && !known(asked->memory)) {
		/* Memory per CPU can be doubled without knowing how many CPUs a node had. */
		sizing->same_cpus.memory_option = typable_size(asked->memory_option * factor);
	} else if (factor > 1 && !asked_all_memory(assessment)) {
		request_raise_memory(&sizing->same_cpus,
				     asked->memory / job_memory_cut(assessment->job) * factor);
	} else if (lowered < asked->memory_option) {
		sizing->same_cpus.memory_option = lowered;
		sizing->same_cpus.memory = lowered * units;
		sizing->needs_layout = lowering_needs_layout(run->shape);
	}
}

/* At worst, the work came in bursts on every CPU, and on fewer CPUs each burst takes longer. */
static amount elapsed_on(const struct measured_run *run, amount cpus)
{
	const struct job *const job = run->assessment->job;
	const amount work = run->assessment->usage.total_cpu;

	return cpus < run->asked->cpus ? job->elapsed + work / cpus - work / job->allocated.cpus
				       : job->elapsed;
}

static amount size_time(const struct measured_run *run, amount cpus)
{
	const struct job *const job = run->assessment->job;
	const struct policy *const policy = run->policy;
	const amount limit = job->time_limit;
	const amount elapsed = elapsed_on(run, cpus);
	const amount wanted = typable_time(time_with_headroom(run->shape, policy, elapsed));
	const bool tight = job->state == STATE_COMPLETED &&
			   run->assessment->usage.time_efficiency >= policy->tight_time_from;

	if (timed_out(run->assessment))
		return time_after_kill(policy, limit, elapsed);
	if (!known(elapsed))
		return limit;
	/* A run after a requeue may have done only what its checkpoint had left. */
	if (run->may_lower && !job->earlier_runs &&
	    unknown_or_below(elapsed, part_of(policy->lower_time_below, limit)))
		return smaller(wanted, limit);
	return tight || elapsed > job->elapsed ? larger(wanted, limit) : limit;
}

static void note_needs(const struct measured_run *run, struct sizing *sizing)
{
	const struct assessment *const assessment = run->assessment;
	const amount peak =
		filled_its_memory(assessment)
			? smaller(assessment->usage.peaks.node_memory, run->asked->memory)
			: assessment->usage.peaks.node_memory;

	sizing->memory_needed =
		larger(peak, sizing->memory_is_guess
				     ? part_of(run->policy->least_raise, run->asked->memory)
				     : UNKNOWN);
	sizing->time_needed = sizing->time_is_guess ? part_of(run->policy->least_raise,
							      isfinite(run->asked->time)
								      ? run->asked->time
								      : assessment->job->elapsed)
						    : assessment->job->elapsed;
}

struct sizing sizing_for_same_input(const struct assessment *assessment,
				    const struct request_shape *shape, const struct request *asked)
{
	const struct job *const job = assessment->job;
	const struct measured_run run = {assessment, assessment->policy, shape, asked,
					 shows_whole_need(assessment) && can_be_sized(assessment) &&
						 (!job->array_id || assessment->whole_array)};
	struct sizing sizing = {.same_cpus = *asked,
				.memory_doubt =
					run.may_lower ? doubt_about_memory(&run) : DOUBT_NONE,
				.time_is_guess = timed_out(assessment)};
	const amount cpus = needed_cpus(assessment);

	size_memory(&run, &sizing);
	note_needs(&run, &sizing);
	sizing.same_cpus.time = size_time(&run, asked->cpus);
	sizing.other_cpus = sizing.same_cpus;
	if (shape->may_be_one_task &&
	    (run.may_lower || (!job->array_id && timed_out_at_work(assessment))) &&
	    surely_has_idle_cpus(assessment) && cpus < asked->cpus) {
		sizing.other_cpus.cpus = cpus;
		sizing.other_cpus.time = size_time(&run, cpus);
	}
	return sizing;
}
