#include "source/live/sstat_calls.h"

#include <stdlib.h>

#include "slurm/job_id.h"
#include "source/slurm_command.h"

enum { PATIENCE_SECONDS = 3, JOBS_PER_CALL = 100, CALLS_AT_ONCE = 32 };

/* sstat flushes its output only when it logs, so -vv saves the answers from before a hang. */
#define SSTAT "sstat -vv -P -n --noconvert"

/* With -a, the task that has the array's id stands for every task; naming its steps does not. */
static bool is_named_by_steps(const struct job *job)
{
	for (size_t i = 0; job->id == job->array_id && i < job->step_count; i++)
		if (JOB_STEP(job, i)->open)
			return true;
	return false;
}

static int compare_places(const struct job *a, const struct job *b)
{
	if (is_named_by_steps(a) != is_named_by_steps(b))
		return is_named_by_steps(a) ? 1 : -1;
	if (a->node_list && b->node_list)
		return strcmp(a->node_list, b->node_list);
	return a->node_list || b->node_list ? COMPARE(!a->node_list, !b->node_list)
					    : COMPARE(a->id, b->id);
}

static int compare_jobs(const void *a, const void *b)
{
	return compare_places(*(struct job *const *)a, *(struct job *const *)b);
}

static void add_name(struct buffer *names, const struct job *job)
{
	if (!is_named_by_steps(job)) {
		buffer_printf(names, "%s%u", names->length ? "," : "", job->id);
		return;
	}
	for (size_t i = 0; i < job->step_count; i++) {
		if (JOB_STEP(job, i)->open) {
			buffer_printf(names, "%s%u.", names->length ? "," : "", job->id);
			job_id_add_step(names, JOB_STEP(job, i));
		}
	}
}

static void start_call(struct child *call, const char *options, struct job *const *jobs,
		       size_t count)
{
	struct words arguments = {0};
	struct buffer names = {0};

	for (size_t i = 0; i < count; i++)
		add_name(&names, jobs[i]);
	words_split(&arguments, options, " ");
	words_split(&arguments, is_named_by_steps(jobs[0]) ? "-j" : "-a -j", " ");
	words_add_buffer(&arguments, &names);
	slurm_command_start(call, SSTAT, &arguments);
	words_free(&arguments);
}

/* Where each call starts in the sorted jobs, and where the last ends. */
static struct numbers divide(struct job *const *jobs, size_t count, enum sstat_division division)
{
	struct numbers bounds = {0};
	size_t places = 1;
	size_t taken = 0;

	for (size_t i = 1; i < count; i++)
		places += compare_places(jobs[i - 1], jobs[i]) != 0;
	const size_t per_call = division == SSTAT_FEW_CALLS
					? JOBS_PER_CALL
					: (places + CALLS_AT_ONCE - 1) / CALLS_AT_ONCE;
	numbers_add(&bounds, 0);
	for (size_t i = 1; i < count; i++) {
		taken += division == SSTAT_FEW_CALLS || compare_places(jobs[i - 1], jobs[i]) != 0;
		if (taken == per_call ||
		    is_named_by_steps(jobs[i - 1]) != is_named_by_steps(jobs[i])) {
			numbers_add(&bounds, i);
			taken = 0;
		}
	}
	numbers_add(&bounds, count);
	return bounds;
}

static void finish_call(struct child *call, struct job *const *jobs, size_t count,
			struct sstat_answer *answer)
{
	const char *const text = buffer_text(&call->output);
	const char *const last_newline = strrchr(text, '\n');

	if (last_newline)
		buffer_add_bytes(&answer->text, text, (size_t)(last_newline - text) + 1);
	for (size_t i = 0; !call->succeeded && i < count; i++)
		numbers_add(&answer->cut_short, jobs[i]->id);
	answer->timed_out |= call->timed_out;
	child_free(call);
}

struct sstat_answer sstat_ask(const char *options, struct job *const *jobs, size_t count,
			      enum sstat_division division)
{
	struct sstat_answer answer = {0};

	if (!count)
		return answer;
	struct job **const sorted = alloc_zeroed(count, sizeof(struct job *));
	memcpy(sorted, jobs, count * sizeof(struct job *));
	qsort(sorted, count, sizeof(struct job *), compare_jobs);

	struct numbers bounds = divide(sorted, count, division);
	const uint64_t *const first = bounds.items;
	const size_t call_count = bounds.count - 1;
	struct child *const calls = alloc_zeroed(call_count, sizeof *calls);
	for (size_t i = 0; i < call_count; i++)
		start_call(&calls[i], options, sorted + first[i], first[i + 1] - first[i]);
	child_collect(calls, call_count, PATIENCE_SECONDS);
	for (size_t i = 0; i < call_count; i++)
		finish_call(&calls[i], sorted + first[i], first[i + 1] - first[i], &answer);
	numbers_sort(&answer.cut_short);
	free(calls);
	numbers_free(&bounds);
	free(sorted);
	return answer;
}

void sstat_answer_free(struct sstat_answer *answer)
{
	buffer_free(&answer->text);
	numbers_free(&answer->cut_short);
}
