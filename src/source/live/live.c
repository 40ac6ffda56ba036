#include "source/live.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/identity.h"
#include "base/scan.h"
#include "source/live/probe.h"
#include "source/live/sstat.h"
#include "source/slurm_command.h"

/* Jobs are held from the first unfinished one, so that one call serves many. */
enum { HELD_LIMIT = 4000, ASKED_LIMIT = 800, SQUEUE_SECONDS = 2, BUDGET_SECONDS = 10 };

struct job_list {
	struct job **items;
	size_t count;
	size_t capacity;
};

struct live {
	struct sink sink;
	struct sink *next;
	const struct live_options *options;
	struct job_list held;
	/* Those of the held jobs that sstat and squeue are to be asked about. */
	struct job_list running;
	struct job_list pending;
	struct arena arena;
	/* Time spent waiting for Slurm, which is capped for the whole listing. */
	double waited;
	bool stopped;
};

static bool is_running(const struct job *job)
{
	return job->started && state_is_unfinished(job->state);
}

/* Nodes answer only a job's owner, root and SlurmUser, and only for their own cluster. */
static enum gap obstacle(const struct live *live, const struct job *job)
{
	char *const *const slurm = live->options->slurm_settings(live->options->context)->text;
	const uid_t caller = getuid();
	uint32_t slurm_uid;

	if (job->cluster && slurm[SETTING_CLUSTER_NAME] &&
	    strcmp(job->cluster, slurm[SETTING_CLUSTER_NAME]) != 0)
		return GAP_OTHER_CLUSTER;
	if (is_running(job) && caller != 0 && job->uid != caller &&
	    !(slurm[SETTING_SLURM_USER] &&
	      identity_find_uid(slurm[SETTING_SLURM_USER], &slurm_uid) && slurm_uid == caller))
		return GAP_NOT_OWNER;
	return live->waited > BUDGET_SECONDS ? GAP_NO_ANSWER : GAP_NONE;
}

/* Each line is "id|state|reason". */
static void take_reason(struct live *live, const char *line)
{
	uint32_t id;

	if (!scan_u32(&line, &id))
		return;
	for (size_t i = 0; i < live->pending.count; i++) {
		struct job *const job = live->pending.items[i];
		const char *reason = line;
		if (job->id == id && scan_word(&reason, "|PD|"))
			job->wait_reason = arena_text(&live->arena, reason);
		else if (job->id == id && !job->task_range)
			job->gap = GAP_OUT_OF_DATE;
	}
}

static void ask_reasons(struct live *live)
{
	struct words arguments = {0};
	struct words lines = {0};
	struct buffer ids = {0};

	for (size_t i = 0; i < live->pending.count; i++)
		buffer_printf(&ids, "%s%u", i ? "," : "", live->pending.items[i]->id);
	words_add_buffer(&arguments, &ids);
	slurm_command_lines("squeue -h -t all -o %A|%t|%r -j", &arguments, SQUEUE_SECONDS, &lines);
	for (size_t i = 0; i < lines.count; i++)
		take_reason(live, lines.items[i]);
	words_free(&lines);
	words_free(&arguments);
}

static bool hand_on(struct live *live)
{
	const double started = clock_steady();

	if (live->running.count)
		sstat_update(live->running.items, live->running.count, &live->arena);
	if (live->pending.count)
		ask_reasons(live);
	live->waited += clock_steady() - started;
	for (size_t i = 0; i < live->held.count; i++) {
		struct job *const job = live->held.items[i];
		if (!live->stopped && live->options->nodes && is_running(job) &&
		    job->gap == GAP_NONE)
			probe_nodes(job, &live->arena);
		live->stopped = live->stopped || !live->next->take(live->next, job);
		free(job);
	}
	live->held.count = live->running.count = live->pending.count = 0;
	arena_reset(&live->arena);
	return !live->stopped;
}

static bool take(struct sink *sink, const struct job *job)
{
	struct live *const live = (struct live *)sink;
	const bool wants_steps = live->options->steps && is_running(job);
	const bool wants_reason = live->options->reasons && job->state == STATE_PENDING;

	if (!live->held.count && !wants_steps && !wants_reason)
		return live->next->take(live->next, job);
	struct job *const copy = job_copy(job);
	*LIST_ADD(&live->held) = copy;
	if (wants_steps || wants_reason) {
		struct job_list *const asked = wants_steps ? &live->running : &live->pending;
		copy->gap = obstacle(live, job);
		if (copy->gap == GAP_NONE)
			*LIST_ADD(asked) = copy;
	}
	const bool room = live->held.count < HELD_LIMIT &&
			  live->running.count + live->pending.count < ASKED_LIMIT;
	return (room && (live->running.count || live->pending.count)) || hand_on(live);
}

static bool take_pause(struct sink *sink)
{
	struct live *const live = (struct live *)sink;

	return hand_on(live) && live->next->pause(live->next);
}

bool live_read(struct source *source, const struct selection *selection,
	       const struct live_options *options, struct sink *sink, struct error *error)
{
	struct live live = {{take, take_pause}, .next = sink, .options = options};
	const bool read = source->read(source, selection, &live.sink, error);

	hand_on(&live);
	free(live.held.items);
	free(live.running.items);
	free(live.pending.items);
	arena_free(&live.arena);
	return read;
}
