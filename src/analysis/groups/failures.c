#include "analysis/groups/failures.h"

#include "analysis/usage/outcome.h"
#include "slurm/tasks.h"

enum failure failure_of(const struct assessment *assessment)
{
	const enum state state = assessment->job->state;

	if (needed_more_memory(assessment))
		return FAILURE_MEMORY;
	if (timed_out(assessment))
		return FAILURE_TIME;
	if (state == STATE_COMPLETED || state == STATE_UNKNOWN || state_is_unfinished(state))
		return FAILURE_NONE;

	if (state == STATE_CANCELLED || state == STATE_DEADLINE)
		return FAILURE_CANCELLED;
	return state == STATE_BOOT_FAIL || state_may_continue(state) ? FAILURE_INTERRUPTED
								     : FAILURE_OTHER;
}

static void add_tasks(struct task_set *tasks, const struct job *job)
{
	struct task_range range;

	if (!job->task_range)
		task_set_add(tasks, job->array_task);
	for (const char *set = job->task_range; set && tasks_scan(&set, &range);)
		for (uint64_t task = range.first; task <= range.last && task <= ARRAY_TASK_LIMIT;
		     task += range.stride)
			task_set_add(tasks, (uint32_t)task);
}

void failures_add(struct failures *failures, const struct assessment *assessment,
		  const struct requirement *requirement)
{
	const enum failure failure = failure_of(assessment);

	/* A task that was requeued is judged by its last run. */
	if (failure == FAILURE_NONE || assessment->job->superseded)
		return;
	if (assessment->job->array_id)
		add_tasks(&failures->tasks[failure], assessment->job);
	if (failure == FAILURE_MEMORY || failure == FAILURE_TIME)
		requirement_merge(failure == FAILURE_MEMORY ? &failures->out_of_memory
							    : &failures->out_of_time,
				  requirement);
}

size_t failures_add_array_option(struct buffer *out, const struct failures *failures,
				 unsigned causes, amount throttle)
{
	struct task_set tasks = {0};

	for (enum failure failure = 0; failure < FAILURE_COUNT; failure++)
		if (causes & 1U << failure)
			task_set_add_all(&tasks, &failures->tasks[failure]);
	task_set_sort(&tasks);
	const size_t count = task_set_count(&tasks);

	buffer_add(out, count ? "--array=" : "");
	task_set_write(out, &tasks);
	if (count && isfinite(throttle))
		buffer_printf(out, "%%%.0f", throttle);
	task_set_free(&tasks);
	return count;
}

void failures_free(struct failures *failures)
{
	for (enum failure failure = 0; failure < FAILURE_COUNT; failure++)
		task_set_free(&failures->tasks[failure]);
}
