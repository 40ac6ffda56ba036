#include "view/cause.h"

#include <ctype.h>

#include "analysis/phrase.h"
#include "analysis/usage/outcome.h"
#include "slurm/tasks.h"

static void add_findings_to_act_on(struct buffer *out, const struct findings *findings)
{
	size_t count = 0;

	for (size_t i = 0; i < findings->count; i++) {
		const struct remark *const finding = &remarks[findings->ids[i]];
		if (finding->severity != SEVERITY_NOTE)
			buffer_printf(out, "%s%c%s", count++ ? ", " : " (",
				      tolower(*finding->label), finding->label + 1);
	}
	buffer_add(out, count ? ")" : "");
}

static void add_ending(struct buffer *out, const struct job *job)
{
	static const char *const words[STATE_COUNT] = {
		[STATE_COMPLETED] = "completed",	[STATE_CANCELLED] = "cancelled",
		[STATE_NODE_FAIL] = "node failure",	[STATE_BOOT_FAIL] = "node failed to boot",
		[STATE_PREEMPTED] = "preempted",	[STATE_DEADLINE] = "missed its deadline",
		[STATE_REQUEUED] = "back in the queue",
	};

	if (words[job->state])
		buffer_add(out, words[job->state]);
	else if (job->ending.signal > 0)
		phrase(out, "signal {n}", job->ending.signal);
	else if (job->ending.code > 0)
		phrase(out, "exit code {n}", job->ending.code);
	else
		buffer_add(out, job->state ? state_name(job->state) : "cause unknown");
}

void cause_add(struct buffer *out, const struct row *row)
{
	const struct assessment *const assessment = &row->assessment;

	if (ran_out_of_memory(assessment)) {
		buffer_add(out, "out of memory");
		/* The script may outlive the step, as when the other tasks wait for it forever. */
		if (timed_out(assessment))
			buffer_add(out, ", then timed out");
	} else if (timed_out(assessment)) {
		buffer_add(out, ended_on_warning(assessment) ? "probably timed out" : "timed out");
	} else if (failed_step(assessment) != NO_STEP) {
		const size_t step = failed_step(assessment);

		phrase_add_step(out, JOB_STEP(assessment->job, step));
		buffer_add(out, " failed");
	} else {
		add_ending(out, assessment->job);
		if (needed_more_memory(assessment))
			buffer_add(out, ", perhaps out of memory");
		if (ran_to_its_end(assessment))
			add_findings_to_act_on(out, &row->findings);
	}
}

void task_endings_count(struct task_endings *endings, const struct assessment *task)
{
	const char *const range = task->job->task_range;

	endings->tasks[failure_of(task)] += range ? tasks_count(range) : 1;
	endings->with_failed_step +=
		failure_of(task) == FAILURE_NONE && failed_step(task) != NO_STEP;
}

static uint64_t count_all(const struct task_endings *endings)
{
	uint64_t total = 0;

	for (enum failure failure = 0; failure < FAILURE_COUNT; failure++)
		total += endings->tasks[failure];
	return total;
}

bool task_endings_are_well(const struct task_endings *endings)
{
	return endings->tasks[FAILURE_NONE] - endings->with_failed_step == count_all(endings);
}

void task_endings_add(struct buffer *out, const struct task_endings *endings)
{
	static const char *const words[FAILURE_COUNT] = {
		[FAILURE_MEMORY] = "out of memory",
		[FAILURE_TIME] = "timed out",
		[FAILURE_INTERRUPTED] = "interrupted",
		[FAILURE_CANCELLED] = "cancelled",
		[FAILURE_OTHER] = "failed",
	};
	const uint64_t completed = endings->tasks[FAILURE_NONE] - endings->with_failed_step;
	const uint64_t total = count_all(endings);

	phrase(out, completed == total ? "{n} task{s} completed" : "of {n} task{s}", (amount)total);
	for (enum failure failure = FAILURE_MEMORY; failure < FAILURE_COUNT; failure++)
		if (endings->tasks[failure])
			buffer_printf(out, ", %ju %s", (uintmax_t)endings->tasks[failure],
				      words[failure]);
	if (endings->with_failed_step)
		buffer_printf(out, ", %ju with a failed step",
			      (uintmax_t)endings->with_failed_step);
	if (completed && completed < total)
		buffer_printf(out, ", %ju completed", (uintmax_t)completed);
}
