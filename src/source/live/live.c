#include "source/live/live.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "config/slurm_user.h"
#include "source/live/own_script.h"
#include "source/live/probe.h"
#include "source/live/queue.h"
#include "source/live/sstat.h"
#include "source/runaway.h"

/* Jobs are held back from the first unfinished one on, so that one sstat call covers many. */
enum { HELD_LIMIT = 4000, ASKED_LIMIT = 800, BUDGET_SECONDS = 10 };
/* For a watcher, which asks again every few seconds. */
enum { WATCHED_NODE_LIMIT = 256 };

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
	amount watched_nodes;
	bool stopped;
};

static bool is_running(const struct job *job)
{
	return job->started && state_is_unfinished(job->state) && job->runaway_for == 0;
}

/* sstat works only for a job's owner, root and SlurmUser, and only for their own cluster. */
static enum no_usage_reason reason_not_to_ask(const struct live *live, const struct job *job)
{
	const struct settings *const slurm = cluster_facts_identity(live->options->facts);
	const uid_t caller = getuid();

	if (!cluster_facts_is_local(live->options->facts, job->cluster))
		return NO_USAGE_OTHER_CLUSTER;
	if (is_running(job) && known(job->uid) && job->uid != caller &&
	    !slurm_user_or_root(slurm, caller))
		return NO_USAGE_NOT_OWNER;
	return live->waited > BUDGET_SECONDS ? NO_USAGE_NO_ANSWER : NO_USAGE_UNEXPLAINED;
}

static void sample_nodes(struct live *live)
{
	const struct live_options *const options = live->options;
	struct job_list wanted = {0};

	for (size_t i = 0; i < live->running.count; i++) {
		struct job *const job = live->running.items[i];
		const amount nodes = live->watched_nodes + or_else(job->allocated.nodes, 1);

		if (options->nodes || (options->watcher && nodes <= WATCHED_NODE_LIMIT &&
				       options->watcher->wants_samples(options->watcher, job))) {
			*LIST_ADD(&wanted) = job;
			live->watched_nodes = nodes;
		}
	}
	if (wanted.count)
		probe_nodes(wanted.items, wanted.count, options->strays, &live->arena);
	free(wanted.items);
}

static bool deliver(const struct live *live, const struct job *job, double time)
{
	struct watcher *const watcher = live->options->watcher;

	if (!watcher || !live->options->steps)
		return live->next->take(live->next, job);
	struct job seen = *job;

	watcher->see(watcher, &seen, time);
	return live->next->take(live->next, &seen);
}

static bool update_and_deliver(struct live *live)
{
	const double started = clock_steady();
	const struct job_list *const running = &live->running;

	if (running->count)
		sstat_update(running->items, running->count, &live->arena);
	const double measured = clock_steady();

	for (size_t i = 0; i < running->count; i++)
		own_script_update(running->items[i], &live->arena);
	if (live->pending.count)
		queue_add_reasons(live->pending.items, live->pending.count, &live->arena);
	live->waited += clock_steady() - started;
	sample_nodes(live);
	for (size_t i = 0; i < live->held.count; i++) {
		struct job *const job = live->held.items[i];
		live->stopped = live->stopped || !deliver(live, job, measured);
		free(job);
	}
	live->held.count = live->running.count = live->pending.count = 0;
	arena_reset(&live->arena);
	return !live->stopped;
}

static bool pass_or_hold(struct live *live, const struct job *job)
{
	const bool wants_steps = live->options->steps && is_running(job);
	const bool wants_reason = live->options->reasons && job->state == STATE_PENDING;

	if (!live->held.count && !wants_steps && !wants_reason)
		return deliver(live, job, UNKNOWN);
	struct job *const copy = job_copy(job);
	*LIST_ADD(&live->held) = copy;
	if (wants_steps || wants_reason) {
		struct job_list *const asked = wants_steps ? &live->running : &live->pending;
		copy->why_no_usage = reason_not_to_ask(live, job);
		if (copy->why_no_usage == NO_USAGE_UNEXPLAINED)
			*LIST_ADD(asked) = copy;
	}
	const bool room = live->held.count < HELD_LIMIT &&
			  live->running.count + live->pending.count < ASKED_LIMIT;
	return (room && (live->running.count || live->pending.count)) || update_and_deliver(live);
}

static bool take(struct sink *sink, const struct job *job)
{
	struct live *const live = (struct live *)sink;

	if (!is_runaway(job, live->options->policy, live->options->facts))
		return pass_or_hold(live, job);
	struct arena changed_steps = {0};
	struct job *const lost = runaway_copy(job, &changed_steps);
	const bool wanted = pass_or_hold(live, lost);

	free(lost);
	arena_free(&changed_steps);
	return wanted;
}

static bool take_pause(struct sink *sink)
{
	struct live *const live = (struct live *)sink;

	return update_and_deliver(live) && live->next->pause(live->next);
}

bool live_read(struct source *source, const struct selection *selection,
	       const struct live_options *options, struct sink *sink, struct error *error)
{
	struct live live = {{take, take_pause}, .next = sink, .options = options};
	const bool read = source->read(source, selection, &live.sink, error);

	update_and_deliver(&live);
	free(live.held.items);
	free(live.running.items);
	free(live.pending.items);
	arena_free(&live.arena);
	return read;
}
