#include "cli/pass.h"

#include <stdlib.h>

#include "analysis/steps.h"
#include "base/clock.h"
#include "cli/say.h"
#include "source/live.h"

/* How long a job's last records are waited for, and how recent its end must be for that. */
#define SETTLE_SECONDS 5.0
#define JUST_ENDED_SECONDS 90.0

/* The sink in front of the view. */
struct gate {
	struct sink sink;
	struct run *run;
	const struct selection *selection;
	struct view *view;
	struct pass *pass;
	/* The job in hand, and the only one of its ids if it has just one. */
	const struct job *job;
	const struct job_id *only_id;
	size_t id_count;
	/* While this is in the future, a job whose records are still arriving starts the pass
	 * again. */
	double settle_until;
	bool unsettled;
	/* The jobs that the view has had: all of them, and those from before the pass started
	 * again. */
	struct numbers given;
	struct numbers given_before;
	bool view_is_full;
};

/* The controller queues its messages: a job's end can be stored before its steps', or its start. */
static bool is_unsettled(const struct job *job, uint32_t needs)
{
	const amount age = clock_now() - job->end;

	if (job->gap == GAP_OUT_OF_DATE)
		return true;
	if (!job->started || !(age < JUST_ENDED_SECONDS && age > -JUST_ENDED_SECONDS))
		return false;
	if (!job->partition ||
	    (!job->step_count && (needs & NEED_STEPS) && age < 2 * SETTLE_SECONDS))
		return true;
	/* sacct does not say that a step is open, but gives it no exit code of its own or usage. */
	for (size_t i = 0; i < job->step_count && !job->resized; i++) {
		const struct step *const step = &job->steps[i];
		if (step->open || (!step->reported && step->id != STEP_EXTERN &&
				   step->ending.code == 0 && age < 2 * SETTLE_SECONDS))
			return true;
	}
	return false;
}

static void note_found(void *context, const struct job_id *id)
{
	struct gate *const gate = context;

	gate->only_id = gate->id_count++ ? NULL : id;
	if (id->step == ALL_STEPS || job_find_step(gate->job, id->step))
		gate->pass->found[id->rank] = true;
}

static void count(struct pass *pass, const struct job *job)
{
	pass->jobs++;
	if (!state_is_unfinished(job->state) && job->state != STATE_REQUEUED &&
	    job->state != STATE_RESIZING)
		return;
	pass->unfinished +=
		state_is_unfinished(job->state) || clock_now() - job->end < JUST_ENDED_SECONDS;
	for (size_t i = 0; state_is_unfinished(job->state) && i < job->step_count; i++) {
		pass->running_cpu =
			sum_known(pass->running_cpu, step_cpu(job, &job->steps[i]) / MICROSECONDS);
		pass->running_memory =
			sum_known(pass->running_memory, job->steps[i].present_memory);
	}
}

static bool give(struct gate *gate, const struct job *job)
{
	const struct job_id *const id = gate->only_id;
	struct job task;

	/* One task was asked for, and it still waits in a range of many. */
	if (job->task_range && id && id->kind == ID_TASKS &&
	    id->members.first == id->members.last && !gate->run->options.as_seff) {
		task = *job;
		task.task_range = NULL;
		task.array_task = id->members.first;
		job = &task;
	}
	count(gate->pass, job);
	gate->view_is_full =
		gate->view_is_full || (gate->view && !gate->view->add(gate->view, job));
	/* With ids, the rest are still read, to learn which of them are missing. */
	return !gate->run->output.failure && (!gate->view_is_full || gate->selection->ids.count);
}

static bool take(struct sink *sink, const struct job *job)
{
	struct gate *const gate = (struct gate *)sink;
	const uint64_t mark =
		job->key ^ (uint64_t)job->id << 32 ^ (uint64_t)or_else(job->submit, 0);

	if (gate->settle_until > 0) {
		if (numbers_contain(&gate->given_before, mark))
			return true;
		gate->unsettled = is_unsettled(job, gate->selection->terms.needs) &&
				  clock_steady() < gate->settle_until;
		if (gate->unsettled)
			return false;
		numbers_add(&gate->given, mark);
	}
	gate->job = job;
	gate->only_id = NULL;
	gate->id_count = 0;
	if (gate->selection->ids.count)
		selection_visit_ids(gate->selection, job, note_found, gate);
	return give(gate, job);
}

static bool take_pause(struct sink *sink)
{
	const struct gate *const gate = (const struct gate *)sink;
	struct output *const output = &gate->run->output;

	if (output->held)
		return true;
	say_progress(output->written || output->text.length ? 0 : gate->pass->jobs + 1);
	return output_flush(output);
}

/* A job can run jeff on itself before the database has heard of it. */
static bool must_start_again(struct gate *gate)
{
	const uint32_t own = gate->run->arguments.own_job;

	if (own != RANK_NONE && !gate->pass->found[own] && clock_steady() < gate->settle_until)
		gate->unsettled = true;
	return gate->unsettled;
}

static bool read_until_settled(struct gate *gate, unsigned flags)
{
	struct run *const run = gate->run;
	const bool live = (flags & PASS_LIVE) && !run->options.paste.path;
	const struct live_options options = {.slurm_settings = site_slurm_settings,
					     .context = &run->site,
					     .steps = live &&
						      (gate->selection->terms.needs & NEED_STEPS),
					     .reasons = live && (flags & PASS_REASONS),
					     .nodes = live && (flags & PASS_NODES)};

	if (live && gate->selection->ids.count)
		gate->settle_until = clock_steady() + SETTLE_SECONDS;
	for (int tries = 1;; tries++) {
		gate->unsettled = false;
		if (!live_read(&run->site.source, gate->selection, &options, &gate->sink,
			       &run->error))
			return false;
		if (!must_start_again(gate))
			return true;
		for (; gate->given.count; gate->given.count--)
			numbers_add(&gate->given_before, gate->given.items[gate->given.count - 1]);
		numbers_sort(&gate->given_before);
		clock_sleep(smaller(0.1 * tries, gate->settle_until - clock_steady()));
	}
}

bool pass_run(struct run *run, const struct selection *selection, struct view *view, unsigned flags,
	      struct pass *pass)
{
	const size_t ranks = selection->ids.count ? run->arguments.names.count : 0;
	struct selection needed = *selection;
	struct gate gate = {
		{take, take_pause}, .run = run, .selection = &needed, .view = view, .pass = pass};

	*pass = (struct pass){
		.running_cpu = UNKNOWN,
		.running_memory = UNKNOWN,
		.found = alloc_zeroed(run->arguments.names.count, sizeof *pass->found)};
	needed.terms.needs |= (view ? view->needs & NEED_EVERYTHING : 0) |
			      (ranks ? NEED_PARTITION : 0) |
			      (run->arguments.any_step ? NEED_CPU : 0);
	/* Arguments such as an empty directory name no job, which is not the same as every job. */
	const bool none = run->options.jobs.count && !run->options.selection.ids.count;
	const bool read = none || read_until_settled(&gate, flags);
	say_progress(0);
	for (size_t rank = 0; rank < ranks; rank++)
		pass->missing += !pass->found[rank];
	numbers_free(&gate.given);
	numbers_free(&gate.given_before);
	return read;
}

void pass_free(struct pass *pass)
{
	free(pass->found);
	pass->found = NULL;
}
