#include "source/late_records.h"

#include "base/clock.h"

#define STEPS_SECONDS 5.0
/* sstat prints nothing for a step that has just ended, nor for one that ended on some nodes. */
#define SILENT_STEP_SECONDS 1.5

/* The ids are one argument, which Linux limits to 128 KiB. */
enum { ASKED_BYTES = 100000 };

static bool has_live_step(const struct job *job)
{
	for (size_t i = 0; i < job->step_count; i++)
		if (JOB_STEP(job, i)->live && JOB_STEP(job, i)->id != STEP_EXTERN)
			return true;
	return false;
}

/* The controller queues its messages, so a job's end can be stored before its steps'. */
static bool lacks_steps(const struct job *job, uint32_t needs, amount age)
{
	const bool very_recent = age < 2 * STEPS_SECONDS;

	if (!(needs & NEED_STEPS))
		return false;
	if (!job->step_count)
		return very_recent;
	/* sacct does not say that a step is open, but gives it no exit code of its own or usage. */
	for (size_t i = 0; i < job->step_count && !job->resized; i++) {
		const struct step *const step = JOB_STEP(job, i);
		if (step->open || (!step->reported && step->id != STEP_EXTERN &&
				   unknown_or_zero(step->ending.code) && very_recent))
			return true;
	}
	return false;
}

static double patience_when_out_of_date(const struct job *job, bool is_own)
{
	if (job->state == STATE_PENDING)
		return DESCRIPTION_SECONDS;
	/* An allocation need never start a step. */
	if (!job->step_count)
		return job->elapsed < STEPS_SECONDS ? SILENT_STEP_SECONDS : 0;
	return has_live_step(job) && !is_own ? SILENT_STEP_SECONDS : STEPS_SECONDS;
}

double late_records_patience(const struct job *job, uint32_t needs, bool is_own)
{
	const amount age = clock_now() - job->end;
	const bool just_ended = age < JUST_ENDED_SECONDS && age > -JUST_ENDED_SECONDS;

	if (!just_ended && !state_is_unfinished(job->state))
		return 0;
	/* A step or an end that comes first makes a row with no name, owner or request. */
	if (!job->partition || (job->task_range && job->started))
		return DESCRIPTION_SECONDS;
	if (job->why_no_usage == NO_USAGE_OUT_OF_DATE)
		return patience_when_out_of_date(job, is_own);
	if (is_own && job->state == STATE_REQUEUED)
		return DESCRIPTION_SECONDS;
	return just_ended && job->started && lacks_steps(job, needs, age) ? STEPS_SECONDS : 0;
}

bool late_records_may_lack_tasks(const struct job *task)
{
	const amount age = clock_now() - task->end;

	return age < DESCRIPTION_SECONDS && age > -JUST_ENDED_SECONDS;
}

/* As squeue takes it. There, the id of an array stands for all its tasks. */
static void add_id(struct buffer *ids, const struct job_id *id)
{
	const struct task_range *const tasks = &id->members;
	const uintmax_t number = id->number + (id->kind == ID_COMPONENT ? tasks->first : 0);

	if (id->kind != ID_TASKS)
		buffer_printf(ids, "%s%ju", ids->length ? "," : "", number);
	for (uint64_t task = tasks->first;
	     id->kind == ID_TASKS && task <= tasks->last && ids->length < ASKED_BYTES;
	     task += tasks->stride)
		buffer_printf(ids, "%s%ju_%ju", ids->length ? "," : "", number, (uintmax_t)task);
}

enum queue_news ask_controller(struct cluster_facts *facts, const struct selection *selection,
			       const bool *found, size_t *ran)
{
	const struct words *const clusters = &selection->lists[LIST_CLUSTERS];
	bool can_ask = !(selection->terms.flags & SELECT_ALL_CLUSTERS);
	struct buffer ids = {0};

	for (size_t i = 0; i < clusters->count; i++)
		can_ask &= cluster_facts_is_local(facts, clusters->items[i]);
	for (size_t i = 0; can_ask && i < selection->ids.count; i++) {
		const struct job_id *const id = &selection->ids.items[i];
		if (found && found[id->rank])
			continue;
		add_id(&ids, id);
		can_ask = id->kind != ID_SLUID && ids.length < ASKED_BYTES;
	}
	const enum queue_news news =
		can_ask && ids.length ? queue_ask(buffer_text(&ids), ran) : QUEUE_SILENT;
	buffer_free(&ids);
	return news;
}
