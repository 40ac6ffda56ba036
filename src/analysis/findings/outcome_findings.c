/* How a job ended, and how far its figures can be trusted. */
#include <signal.h>

#include "analysis/findings/remarks.h"
#include "analysis/phrase.h"
#include "analysis/usage/idleness.h"
#include "analysis/usage/outcome.h"
#include "analysis/usage/sampling.h"
#include "analysis/usage/session.h"
#include "analysis/usage/steps.h"

static void add_signal(struct buffer *out, amount number)
{
	static const char *const meanings[] = {
		[SIGHUP] = "SIGHUP, a lost terminal",
		[SIGINT] = "SIGINT, an interrupt",
		[SIGILL] = "SIGILL, an instruction that this CPU lacks",
		[SIGABRT] = "SIGABRT, the program gave up",
		[SIGBUS] = "SIGBUS, a bad access to memory or a mapped file",
		[SIGFPE] = "SIGFPE, an arithmetic error",
		[SIGKILL] = "SIGKILL, often sent for using too much memory",
		[SIGSEGV] = "SIGSEGV, a segmentation fault",
		[SIGPIPE] = "SIGPIPE, a closed pipe",
		[SIGTERM] = "SIGTERM, a request to stop",
	};
	const size_t index = number > 0 && number <= SIGTERM ? (size_t)number : 0;

	phrase(out, "signal {n}", number);
	if (meanings[index])
		buffer_printf(out, " (%s)", meanings[index]);
}

/* Only where the greater status is common. */
static void add_status_behind(struct buffer *out, amount code)
{
	if (code == STATUS_NO_COMMAND) {
		buffer_add(out,
			   ", or else 255, a program's own failure, which sacct may print as 127");
	} else if (code == SIGABRT || code == SIGKILL || code == SIGSEGV || code == SIGTERM) {
		phrase(out,
		       ", which may be how sacct prints {n}, the status of a command killed by ",
		       code + 128);
		add_signal(out, code);
	}
}

static void add_status(struct buffer *out, const struct job *job, amount code)
{
	if (unknown_or_zero(code))
		return;
	phrase(out, " with status {n}", code);
	if (code == STATUS_CANNOT_RUN)
		buffer_add(out, ", which a shell gives for a command that it cannot run (check "
				"chmod +x, and that it was built for this node)");
	if (code == STATUS_NO_COMMAND)
		buffer_add(out, ", which a shell gives for a command or library that it cannot "
				"find (check the spelling, PATH and 'module load')");
	if (code > 128 && code <= 128 + SIGTERM) {
		buffer_add(out, ", which a shell gives for a command killed by ");
		add_signal(out, code - 128);
	}
	if (job->codes_from_sacct)
		add_status_behind(out, code);
}

/*
 * Slurm stores its own error number as the wait status of what it could not start, so the low
 * seven bits read as a signal. Real-time signals have those numbers too, but reach only what ran.
 */
static const char *why_not_started(amount signal, amount cpu_seconds)
{
	static const struct {
		unsigned number;
		const char *cause;
	} errors[] = {
		/* ESLURMD_CREATE_BATCH_DIR_ERROR */
		{4010, "the node could not store the script, so its disk may be full; tell the "
		       "administrators"},
		/* ESLURMD_SETUP_ENVIRONMENT_ERROR */
		{4014, "its environment could not be set up; check --export and the login files"},
		/* ESLURMD_SET_UID_OR_GID_ERROR */
		{4016, "the node could not take on its owner's identity; tell the administrators"},
		/* ESLURMD_EXECVE_FAILED */
		{4020, "its program could not be executed; check the path, and a script's #! line"},
		/* ESLURMD_IO_ERROR */
		{4021, "its output or error file could not be opened; check that the directory "
		       "exists, can be written and is within quota"},
		/* ESLURMD_PROLOG_FAILED */
		{4022, "the node's prolog failed, which is not the job's fault; submit it again"},
	};

	for (size_t i = 0; i < COUNT_OF(errors) && unknown_or_below(cpu_seconds, 1); i++)
		if (signal == (errors[i].number & 0x7f))
			return errors[i].cause;
	return NULL;
}

static void add_memory_as_cause(const struct assessment *assessment, struct buffer *out)
{
	if (needed_more_memory(assessment))
		phrase(out, "; it held {%} of its memory, so it may have run out",
		       fullest_memory(assessment));
}

void describe_out_of_memory(const struct assessment *assessment, struct buffer *out)
{
	const size_t killed = step_out_of_memory(assessment);
	const struct step *const step =
		killed == NO_STEP ? NULL : JOB_STEP(assessment->job, killed);
	const struct usage *const usage = &assessment->usage;
	const bool several_nodes = job_nodes(assessment->job) > 1;
	const amount share =
		or_else(usage->peaks.node_share, several_nodes ? UNKNOWN : usage->allocated_memory);
	const amount limit =
		step ? smaller(if_positive(step->allocated.memory) / step->allocated.nodes, share)
		     : share;

	if (step && step->id != STEP_EXTERN)
		phrase_add_step(out, step);
	else
		buffer_add(out, "the job");
	buffer_add(out, " was killed for needing more ");
	if (known(limit))
		phrase(out, "than its {size}", limit);
	else
		buffer_add(out, "memory than it had");
	if (several_nodes)
		buffer_add(out, " per node");
	if (assessment->job->state == STATE_COMPLETED)
		buffer_add(out, ", though the script carried on");
	if (limit < share * 0.99)
		buffer_add(out, "; that limit is the step's own, so raise it on the srun line");
	else if (known(assessment->job->memory_before_cut))
		buffer_add(out, "; that limit was set while it ran, so give --mem-update a larger "
				"margin or a later time");
	else if (fullest_memory(assessment) < assessment->policy->tight_memory_from)
		buffer_add(out, "; Slurm only samples memory, so its figures missed the peak");
}

bool hit_time_limit(const struct assessment *assessment)
{
	return timed_out(assessment) || assessment->job->state == STATE_DEADLINE;
}

static void describe_idle_session(const struct assessment *assessment, struct buffer *out)
{
	const bool certain = known(busy_cpus(assessment)) && !is_incomplete(assessment) &&
			     !has_idle_nodes(assessment);

	buffer_printf(out, "this interactive session %s idle until its time limit",
		      certain ? "sat" : "seems to have sat");
	if (isfinite(assessment->job->time_limit))
		phrase(out, " of {limit}", assessment->job->time_limit);
	buffer_add(out, certain ? ", so it needs no more time"
				: ", so ask for more time only if it was still at work");
	buffer_add(out, "; end a session when you are done with it");
}

void describe_timeout(const struct assessment *assessment, struct buffer *out)
{
	const struct job *const job = assessment->job;

	if (sat_idle_until_limit(assessment)) {
		describe_idle_session(assessment, out);
		return;
	}
	if (job->state == STATE_DEADLINE)
		buffer_add(out, "stopped because it could not finish by its deadline");
	else if (ended_on_warning(assessment))
		phrase(out,
		       "ended within {span} of its time limit of {limit}, so it was probably "
		       "stopped by the signal that warns of that",
		       assessment->submission.warning_seconds, job->time_limit);
	else if (isfinite(job->time_limit))
		phrase(out, "stopped at its time limit of {limit}", job->time_limit);
	else
		buffer_add(out, "stopped at its time limit");
	if (may_have_hung(assessment))
		buffer_add(out,
			   "; it hardly used a CPU, so more time will not help if it was stuck");
}

static bool has_failed(const struct assessment *assessment)
{
	return assessment->job->state == STATE_FAILED && !ran_out_of_memory(assessment) &&
	       !ended_on_warning(assessment);
}

bool died_of_signal(const struct assessment *assessment)
{
	return has_failed(assessment) && assessment->job->ending.signal > 0;
}

void describe_signal(const struct assessment *assessment, struct buffer *out)
{
	const amount signal = assessment->job->ending.signal;
	const char *const cause = why_not_started(signal, assessment->usage.total_cpu);

	if (cause) {
		buffer_printf(out, "Slurm could not start the job (0:%.0f): %s", signal, cause);
		return;
	}
	buffer_add(out, "killed by ");
	add_signal(out, signal);
	add_memory_as_cause(assessment, out);
}

bool exited_badly(const struct assessment *assessment)
{
	return has_failed(assessment) && !died_of_signal(assessment);
}

void describe_failure(const struct assessment *assessment, struct buffer *out)
{
	buffer_add(out, "failed");
	add_status(out, assessment->job, assessment->job->ending.code);
	add_memory_as_cause(assessment, out);
	buffer_add(out, "; the end of its output should say why");
}

bool has_failed_step(const struct assessment *assessment)
{
	return failed_step(assessment) != NO_STEP && !ran_out_of_memory(assessment) &&
	       !ended_on_warning(assessment);
}

void describe_failed_step(const struct assessment *assessment, struct buffer *out)
{
	const size_t failed = failed_step(assessment);
	const struct step *const step = JOB_STEP(assessment->job, failed);
	const char *const cause = why_not_started(step->ending.signal,
						  step_cpu(assessment->job, step) / MICROSECONDS);

	phrase_add_step(out, step);
	if (cause) {
		buffer_printf(out, " could not start (%s)", cause);
	} else if (step->state == STATE_TIMEOUT) {
		buffer_add(out, " reached its own time limit");
	} else if (step->ending.signal > 0) {
		buffer_add(out, " was killed by ");
		add_signal(out, step->ending.signal);
	} else {
		buffer_add(out, step->state == STATE_CANCELLED ? " was cancelled" : " failed");
		add_status(out, assessment->job, step->ending.code);
	}
	buffer_add(out, ", but the script carried on, so check the results");
}

bool was_cancelled(const struct assessment *assessment)
{
	return assessment->job->state == STATE_CANCELLED;
}

void describe_cancellation(const struct assessment *assessment, struct buffer *out)
{
	describe_cancellation_by(assessment, NULL, out);
}

void describe_cancellation_by(const struct assessment *assessment, const char *name,
			      struct buffer *out)
{
	const struct job *const job = assessment->job;
	const amount by = job->ending.cancelled_by;

	buffer_add(out, "cancelled");
	if (by == job->uid)
		buffer_add(out, " by its owner");
	else if (by == 0)
		buffer_add(out, " by Slurm or an administrator");
	else if (name)
		buffer_printf(out, " by %s", name);
	else if (known(by))
		phrase(out, " by uid {n}", by);
	if (!job->started)
		buffer_add(out, " before it started");
	else if (known(job->elapsed))
		phrase(out, " after {span}", job->elapsed);
}

bool lost_node(const struct assessment *assessment)
{
	return assessment->job->state == STATE_NODE_FAIL ||
	       assessment->job->state == STATE_BOOT_FAIL;
}

void describe_lost_node(const struct assessment *assessment, struct buffer *out)
{
	const struct job *const job = assessment->job;
	const char *const node = job->failed_node      ? job->failed_node
				 : job_nodes(job) == 1 ? job->node_list
						       : NULL;

	buffer_printf(out, "%s%s failed%s, which is not the job's fault; submit it again",
		      node ? "node " : "one of its nodes", node ? node : "",
		      job->state == STATE_BOOT_FAIL ? " to boot" : "");
}

bool was_preempted(const struct assessment *assessment)
{
	return assessment->job->state == STATE_PREEMPTED;
}

void describe_preemption(const struct assessment *assessment, struct buffer *out)
{
	phrase(out, "preempted after {span} to make room for a job of higher priority",
	       assessment->job->elapsed);
}

bool was_requeued(const struct assessment *assessment)
{
	return assessment->job->earlier_runs || assessment->job->state == STATE_REQUEUED;
}

void describe_requeue(const struct assessment *assessment, struct buffer *out)
{
	if (assessment->job->state == STATE_REQUEUED)
		buffer_add(out, "this run was stopped, and the job put back in the queue");
	else
		phrase(out,
		       "this is run {n} of the job, and the figures are for it alone; -D lists "
		       "every run",
		       assessment->job->earlier_runs + 1);
}

bool is_runaway_record(const struct assessment *assessment)
{
	return assessment->job->runaway_for > 0;
}

void describe_runaway(const struct assessment *assessment, struct buffer *out)
{
	phrase(out,
	       "it seems to have run for {span} on a limit of {limit}, so Slurm probably lost its "
	       "end, and jeff counts no hours for it; if squeue does not list it, an administrator "
	       "can close the record with 'sacctmgr show runawayjobs'",
	       assessment->job->runaway_for, assessment->job->time_limit);
}

bool has_no_usage(const struct assessment *assessment)
{
	return assessment->job->started && !is_runaway_record(assessment) &&
	       !usage_is_measured(&assessment->usage);
}

static const char *why_nothing_was_measured(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;

	if (job->step_count && JOB_STEP(job, 0)->mean_memory > 0)
		return "the text has only the tasks' mean memory (AveRSS), and needs MaxRSS and "
		       "NTasks";
	if (state_is_unfinished(job->state))
		return why_unsampled(job).in_full;
	if (job->seff.pasted)
		return "seff's text shows none; seff prints 0 where Slurm recorded nothing";
	if (job->why_no_usage == NO_USAGE_NOT_PASTED)
		return job->step_count
			       ? "the text has no column of usage"
			       : "Slurm keeps usage in a job's steps, and the text has none; "
				 "they were left out (sacct -X) or purged";
	if (!job->step_count)
		return "Slurm has no steps for this job; they were purged, never ran or were never "
		       "stored";
	if (lost_node(assessment))
		return "the node was lost before it reported any";
	if (JOB_STEP(job, 0)->open)
		return "the end of its steps never reached the database";
	return "its steps reported none; the cluster may not gather usage (JobAcctGatherType)";
}

void describe_no_usage(const struct assessment *assessment, struct buffer *out)
{
	buffer_add(out, why_nothing_was_measured(assessment));
}

void describe_incomplete(const struct assessment *assessment, struct buffer *out)
{
	const struct job *const job = assessment->job;
	const struct usage *const usage = &assessment->usage;

	if (usage->shortfall == SHORT_OF_USAGE)
		phrase(out, "usage is missing for {n} of {n} step{s}",
		       (amount)usage->unreported_steps, (amount)job->step_count);
	else if (usage->shortfall == SHORT_OF_END)
		buffer_add(out, "the usage may be sstat's, from before the job ended");
	else if (usage->shortfall == SHORT_OF_NODES)
		buffer_add(out, "the work seems to be one node's; the others were idle, or not "
				"measured because MPI was started outside srun");
	else if (usage->shortfall == SHORT_OF_COUNTED_CPU)
		buffer_add(out, "the text has only samples of CPU time, which miss a run's end");
	else
		buffer_add(out, usage->shortfall == SHORT_OF_STEPS
					? "some steps are missing, purged or not pasted"
					: "some pasted figures are cut off");
	buffer_add(out, ", so real use is at least this much");
	if (state_is_unfinished(job->state))
		buffer_printf(out, "; %s", why_unsampled(job).in_full);
	else if (job->resized && usage->shortfall == SHORT_OF_USAGE)
		buffer_add(out, "; Slurm loses the usage of a step that spans a resize");
}
