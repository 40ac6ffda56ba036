#include "select/runs.h"

/* RequeueExit and "scontrol requeue" restart a job that is stored as ended, within MinJobAge. */
#define REQUEUE_AFTER_END_WITHIN (5 * MINUTE)

/* The database gives names only when they are needed, so they must not overrule the uids. */
static bool same_owner(const struct job *a, const struct job *b)
{
	if (known(a->uid) && known(b->uid))
		return a->uid == b->uid;
	return !a->user || !b->user || strcmp(a->user, b->user) == 0;
}

static bool same_owner_and_task(const struct job *a, const struct job *b)
{
	return same_owner(a, b) && a->array_id == b->array_id && a->het_id == b->het_id;
}

bool run_may_be_requeued_from(const struct job *run, amount moment)
{
	return run->state != STATE_COMPLETED && run->started &&
	       moment - run->end <= REQUEUE_AFTER_END_WITHIN;
}

/* Whether `later` is another run of `earlier`, and not another job that reuses its id. */
static bool continues(const struct job *earlier, const struct job *later)
{
	if (!same_owner_and_task(earlier, later) || state_is_unfinished(earlier->state))
		return false;
	const amount pause = later->submit - earlier->end;
	if (state_may_continue(earlier->state))
		return unknown_or_at_most(pause, DAY);
	return later->earlier_runs > 0 ||
	       (pause >= 0 && run_may_be_requeued_from(earlier, later->submit));
}

/* Makes `later` the whole job so far. Before 23.11 a later segment repeats the job's start. */
static void join_segment(struct job *earlier, struct job *later, struct arena *arena)
{
	const amount repeated = or_else(not_negative(earlier->end - later->start), 0);
	const amount own_elapsed = not_negative(later->elapsed - repeated);
	const struct allocation before = earlier->allocated;
	const struct allocation after = later->allocated;

	if (before.nodes > after.nodes)
		later->node_list = earlier->node_list;
	later->cpu_seconds = job_cpu_seconds(earlier) + after.cpus * own_elapsed;
	later->gpu_seconds = job_gpu_seconds(earlier) + after.gpus * own_elapsed;
	later->memory_seconds = job_memory_seconds(earlier) + after.memory * own_elapsed;
	later->billing_seconds = job_billing_seconds(earlier) + later->billing * own_elapsed;
	later->billing = larger(earlier->billing, later->billing);
	later->elapsed = earlier->elapsed + own_elapsed;
	later->allocated = (struct allocation){
		larger(before.nodes, after.nodes), larger(before.cpus, after.cpus),
		larger(before.memory, after.memory), larger(before.gpus, after.gpus)};
	later->first_key = earlier->first_key;
	later->submit = earlier->submit;
	later->eligible = earlier->eligible;
	later->start = earlier->start;
	later->memory_before_cut = earlier->memory_before_cut;
	later->requested_cpus = earlier->requested_cpus;
	later->requested_total_cpus = earlier->requested_total_cpus;
	later->requested_memory = earlier->requested_memory;
	later->requested_memory_per = earlier->requested_memory_per;
	later->requested_total_memory = earlier->requested_total_memory;
	later->all_node_memory = earlier->all_node_memory;
	later->counted_cpu = sum_known(earlier->counted_cpu, later->counted_cpu);
	later->user_cpu = sum_known(earlier->user_cpu, later->user_cpu);
	later->system_cpu = sum_known(earlier->system_cpu, later->system_cpu);
	later->resized = true;
	job_add_steps(earlier, &later, 1, arena);
	job_take_steps(later, earlier);
}

/* --mem-update and "scontrol update MinMemoryNode" change nothing but the memory. */
static bool is_memory_cut(struct allocation before, struct allocation after)
{
	return !differ(before.nodes, after.nodes) && !differ(before.cpus, after.cpus) &&
	       after.memory > 0 && after.memory < before.memory;
}

/* The new limit is for each node, and binds the steps too, whose rows keep the old one. */
static void cut_memory(struct job *job, amount per_node, struct arena *arena)
{
	job->memory_before_cut = or_else(job->memory_before_cut, job->allocated.memory);
	job->allocated.memory = round_nearest(per_node * or_else(job->allocated.nodes, 1));
	for (size_t i = 0; i < job->step_count; i++) {
		const struct allocation step = JOB_STEP(job, i)->allocated;
		const amount limit = per_node * or_else(step.nodes, 1);

		if (step.memory > limit)
			job_step_to_change(job, i, arena)->allocated.memory = limit;
	}
}

static size_t join_segments(struct job *rows, size_t count, uint32_t flags, struct arena *arena)
{
	size_t runs = 0;
	bool follows_resize = false;
	struct allocation previous = {0};

	for (size_t i = 0; i < count; i++) {
		struct job *const row = &rows[i];
		/* In a federation, the clusters that did not run a job keep such a row. */
		if (row->state == STATE_REVOKED &&
		    (!(flags & SELECT_EVERY_RUN) || (flags & SELECT_ONE_JOB_AN_ID)))
			continue;
		const bool segment = follows_resize && same_owner_and_task(&rows[runs - 1], row);
		follows_resize = row->state == STATE_RESIZING;
		if (segment && (flags & SELECT_FIRST_SEGMENT))
			continue;
		const struct allocation own = row->allocated;

		if (segment)
			join_segment(&rows[--runs], row, arena);
		if (segment && is_memory_cut(previous, own))
			cut_memory(row, own.memory / or_else(own.nodes, 1), arena);
		previous = own;
		if (runs != i)
			rows[runs] = *row;
		runs++;
	}
	return runs;
}

size_t runs_choose(struct job *rows, size_t count, const struct selection *selection,
		   struct arena *arena)
{
	const uint32_t flags = selection->terms.flags;
	const size_t runs = join_segments(rows, count, flags, arena);
	size_t chosen = 0;
	bool replaceable = false;
	bool new_job = false;

	for (size_t i = 0; i < runs; i++) {
		struct job *const run = &rows[i];
		const bool continued = i + 1 < runs && continues(run, run + 1);
		if (continued && run[1].earlier_runs <= run->earlier_runs)
			run[1].earlier_runs = run->earlier_runs + 1;
		run->superseded = continued;
		new_job |= i && !rows[i - 1].superseded;
		if (!selection_matches(selection, run))
			continue;
		if (new_job && (flags & SELECT_ONE_JOB_AN_ID) && selection->ids.count)
			chosen = 0;
		new_job = false;
		const bool wanted_itself = (flags & SELECT_EVERY_RUN) ||
					   (runs > 1 && selection_names_run(selection, run));
		if (continued && !wanted_itself)
			continue;
		/* Of unrelated jobs with one id, the newest that matches is shown, as in sacct. */
		chosen -= replaceable && !wanted_itself;
		replaceable = !wanted_itself;
		job_close_steps(run, arena);
		if (chosen != i)
			rows[chosen] = *run;
		chosen++;
	}
	return chosen;
}
