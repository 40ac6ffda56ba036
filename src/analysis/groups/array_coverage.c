#include "analysis/groups/array_coverage.h"

#include "slurm/tasks.h"

void array_coverage_add(struct array_coverage *coverage, const struct assessment *assessment)
{
	const struct job *const job = assessment->job;

	/* Tasks that never started have shown no need, which holds the request already. */
	if (!job->array_id || job->array_task == NOT_A_MEMBER)
		return;
	if (!coverage->range.length && assessment->submission.array_range.start)
		sbatch_option_add_text(&coverage->range, &assessment->submission.array_range);
	task_set_add(&coverage->tasks, job->array_task);
}

static bool misses_part_of(const struct task_set *tasks, const char *set)
{
	struct task_range range;

	while (tasks_scan(&set, &range))
		for (uint64_t task = range.first; task <= range.last; task += range.stride)
			if (!task_set_has(tasks, (uint32_t)task))
				return true;
	return false;
}

/* Three or more tasks at even distances are taken for a range with a stride, as in 0-20:10. */
static bool has_gaps(const struct task_set *tasks)
{
	uint64_t cursor = 0;
	uint32_t stride = task_set_count(tasks) > 2 ? 0 : 1;
	uint32_t previous = 0;

	task_set_next(tasks, &cursor, &previous);
	for (uint32_t task; task_set_next(tasks, &cursor, &task); previous = task) {
		stride = stride ? stride : task - previous;
		if (task - previous != stride)
			return true;
	}
	return false;
}

bool array_coverage_hold(struct array_coverage *coverage, bool pasted,
			 struct requirement *requirement)
{
	task_set_sort(&coverage->tasks);
	const bool missing = coverage->range.length ? misses_part_of(&coverage->tasks,
								     buffer_text(&coverage->range))
						    : pasted && has_gaps(&coverage->tasks);

	if (missing)
		requirement_hold_for_array(requirement);
	return missing;
}

void array_coverage_free(struct array_coverage *coverage)
{
	task_set_free(&coverage->tasks);
	buffer_free(&coverage->range);
}
