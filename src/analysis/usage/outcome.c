#include "analysis/usage/outcome.h"

#include <signal.h>

#include "analysis/usage/steps.h"

/* The status of a script that Nextflow's warning, SIGUSR2, has ended. */
enum { NEXTFLOW_TIMEOUT_CODE = 140 };
/* Slurm may send a warning this much early. */
#define WARNING_SLACK MINUTE

bool has_ended(const struct job *job)
{
	return !state_is_unfinished(job->state) || job->at_last_line;
}

bool tells_of_size(const struct job *job)
{
	return job->state == STATE_COMPLETED || job->state == STATE_TIMEOUT ||
	       job->state == STATE_OUT_OF_MEMORY;
}

static bool has_completed(const struct job *job)
{
	return job->state == STATE_COMPLETED || job->at_last_line;
}

/*
 * Without cgroups, Slurm kills a step that it finds over its limit, as root and with SIGKILL. Now
 * and then srun reacts first, and the kill is recorded as the owner's.
 */
static bool was_killed_over_memory(const struct assessment *assessment, const struct step *step)
{
	const struct job *const job = assessment->job;
	const struct usage *const usage = &assessment->usage;
	const bool by_srun = step->id >= 0 && known(step->ending.cancelled_by) &&
			     !differ(step->ending.cancelled_by, job->uid) &&
			     job->state != STATE_CANCELLED;

	if (step->ending.signal != SIGKILL || (step->ending.cancelled_by != 0 && !by_srun))
		return false;
	const amount limit = or_else(if_positive(step->allocated.memory), usage->allocated_memory);

	return larger(step_memory(job, step), step->memory.most) > limit ||
	       usage->node_memory_efficiency > 100;
}

/*
 * The script and extern may take the state of a step that ran out. What each held tells them
 * apart; where it does not, the step is the likelier.
 */
static bool is_likelier_to_have_run_out(const struct job *job, const struct step *step,
					const struct step *other)
{
	const amount held = or_else(step_memory(job, step), step->memory.most);
	const amount other_held = or_else(step_memory(job, other), other->memory.most);

	if (known(held) && known(other_held) && held != other_held)
		return held > other_held;
	return other->id == STEP_EXTERN || (step_spans_job(other) && !step_spans_job(step));
}

size_t step_out_of_memory(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;
	size_t found = NO_STEP;

	for (size_t i = 0; i < job->step_count; i = job_next_unusual(job, i)) {
		const struct step *const step = JOB_STEP(job, i);
		if ((step->state == STATE_OUT_OF_MEMORY ||
		     was_killed_over_memory(assessment, step)) &&
		    (found == NO_STEP ||
		     is_likelier_to_have_run_out(job, step, JOB_STEP(job, found))))
			found = i;
	}
	return found;
}

bool ran_out_of_memory(const struct assessment *assessment)
{
	return assessment->job->state == STATE_OUT_OF_MEMORY ||
	       step_out_of_memory(assessment) != NO_STEP;
}

/* A program that is refused memory exits with an error, aborts or crashes, or else is killed. */
static bool may_be_for_memory(const struct job *job)
{
	const struct ending ending = job->ending;
	const amount signal = ending.code > 128 && ending.code <= 128 + SIGTERM ? ending.code - 128
										: ending.signal;

	if (signal > 0)
		return signal == SIGKILL || signal == SIGABRT || signal == SIGSEGV ||
		       signal == SIGBUS;
	/* From sacct, 127 may stand for 255. */
	return ending.code != STATUS_CANNOT_RUN &&
	       (ending.code != STATUS_NO_COMMAND || job->codes_from_sacct);
}

amount fullest_memory(const struct assessment *assessment)
{
	const struct usage *const usage = &assessment->usage;

	return or_else(usage->node_memory_efficiency,
		       percent_of(usage->memory_floor, usage->allocated_memory));
}

bool needed_more_memory(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;

	return ran_out_of_memory(assessment) ||
	       (job->state == STATE_FAILED && may_be_for_memory(job) &&
		fullest_memory(assessment) >= assessment->policy->tight_memory_from &&
		!ended_on_warning(assessment));
}

/* What still runs when the script ends is killed, as MPI's helpers often are, and did not fail. */
static bool was_killed_at_job_end(const struct assessment *assessment, const struct step *step)
{
	const struct job *const job = assessment->job;

	/* Root's kill may have been for memory, unless the figures rule that out. */
	if (step->ending.cancelled_by == 0 &&
	    !(known(assessment->usage.memory_efficiency) && known(step->ending.signal)))
		return false;
	return (step->ending.signal == SIGKILL || step->ending.signal == SIGTERM ||
		!known(step->ending.signal)) &&
	       step->state == STATE_CANCELLED && unknown_or_at_least(step->end, job->end - 1);
}

bool ended_on_warning(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;
	const amount due = job->time_limit - if_positive(assessment->submission.warning_seconds);

	if (!(job->state == STATE_COMPLETED || job->state == STATE_FAILED ||
	      job->state == STATE_CANCELLED || job->state == STATE_REQUEUED) ||
	    unknown_or_below(job->elapsed, due - smaller(WARNING_SLACK, due / 2)) ||
	    unknown_or_at_most(due, 0) || ran_out_of_memory(assessment))
		return false;
	/* sacct before 25.11 takes 128 off the code. */
	return !job_is_from_nextflow(job) || job->ending.code == NEXTFLOW_TIMEOUT_CODE ||
	       job->ending.code == NEXTFLOW_TIMEOUT_CODE - 128;
}

bool timed_out(const struct assessment *assessment)
{
	return assessment->job->state == STATE_TIMEOUT || ended_on_warning(assessment);
}

size_t failed_step(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;

	for (size_t i = 0; has_completed(job) && i < job->step_count;
	     i = job_next_unusual(job, i)) {
		const struct step *const step = JOB_STEP(job, i);
		const bool failed = step->state == STATE_FAILED || step->state == STATE_CANCELLED ||
				    step->state == STATE_TIMEOUT || step->state == STATE_NODE_FAIL;
		if (failed && !step_spans_job(step) && !was_killed_at_job_end(assessment, step))
			return i;
	}
	return NO_STEP;
}

bool ran_to_its_end(const struct assessment *assessment)
{
	return has_completed(assessment->job) && failed_step(assessment) == NO_STEP &&
	       !ran_out_of_memory(assessment) && !ended_on_warning(assessment);
}

bool is_incomplete(const struct assessment *assessment)
{
	return assessment->usage.shortfall != SHORT_OF_NOTHING &&
	       usage_is_measured(&assessment->usage);
}

bool can_be_sized(const struct assessment *assessment)
{
	return assessment->job->elapsed >= assessment->policy->min_elapsed &&
	       usage_is_measured(&assessment->usage);
}

bool is_known_to_have_fitted(const struct assessment *assessment)
{
	return assessment->site.enforces_memory == ANSWER_YES && has_ended(assessment->job) &&
	       !needed_more_memory(assessment);
}

bool filled_its_memory(const struct assessment *assessment)
{
	const amount percent = assessment->usage.memory_efficiency;

	if (is_known_to_have_fitted(assessment) && assessment->usage.node_memory_efficiency > 100)
		return true;
	return percent >= assessment->policy->full_memory_from &&
	       percent <= assessment->policy->over_memory_from;
}
