#include "view/past_runs.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/advice/run_evidence.h"
#include "base/clock.h"

/* Runs that are still going must not crowd out those that ended. */
enum { UNFINISHED_LIMIT = PAST_RUN_LIMIT / 5 };

/* The rarest task of an earlier array will come again in the next, so more of them are read. */
enum { TASKS_LOOKED_AT = 1000 };

struct past_run {
	/* Without its steps. */
	struct job *job;
	struct run_evidence evidence;
	/* From the subject: in time, or failing that in ids. */
	amount distance;
};

struct past_workload {
	const struct job *subject;
	struct workload_identity identity;
	struct past_run runs[PAST_RUN_LIMIT];
	size_t count;
	size_t unfinished;
	/* For an array: of all the tasks that were offered. They have no job until there is one. */
	struct past_run largest;
	struct past_run longest;
};

static struct past_workload *workload_of(const struct past_runs *past, const struct job *job)
{
	struct workload_identity identity;
	size_t place = 0;

	if (!past || !past->count)
		return NULL;
	if (past->chosen)
		return past->items;
	workload_identify(&identity, job);
	while (place < past->count && !same_workload(&past->items[place].identity, &identity))
		place++;
	workload_identity_free(&identity);
	return place < past->count ? &past->items[place] : NULL;
}

void past_runs_expect(struct past_runs *past, const struct job *subject)
{
	struct workload_identity identity;

	workload_identify(&identity, subject);
	if ((past->chosen || identity.has_name) && !workload_of(past, subject))
		*LIST_ADD(past) = (struct past_workload){.subject = subject, .identity = identity};
	else
		workload_identity_free(&identity);
}

/* False if the job's name is not its Rule, so that its other runs may have other names. */
static bool select_workload(const struct job *job, struct selection *selection)
{
	struct buffer rule = {0};

	job_add_rule(&rule, job);
	const bool named_as_rule = job->name && strcmp(job->name, buffer_text(&rule)) == 0;

	words_add_once(&selection->lists[LIST_RULES], buffer_text(&rule));
	if (named_as_rule)
		words_add_once(&selection->lists[LIST_NAMES], job->name);
	if (job->user)
		words_add_once(&selection->lists[LIST_USERS], job->user);
	if (job->cluster)
		selection_add_cluster(selection, job->cluster);
	buffer_free(&rule);
	return named_as_rule;
}

void past_runs_select(const struct past_runs *past, size_t subjects, bool dated,
		      struct selection *selection)
{
	struct selection_terms *const terms = &selection->terms;
	amount first = UNKNOWN;
	amount last = UNKNOWN;
	bool by_name = true;

	for (size_t i = 0; i < past->count; i++) {
		const struct job *const subject = past->items[i].subject;
		const amount end = or_else(subject->end, clock_now());

		by_name &= select_workload(subject, selection);
		terms->near_uid =
			i == 0 || terms->near_uid == subject->uid ? subject->uid : UNKNOWN;
		first = smaller(first, subject->array_id ? smaller(subject->submit, end) : end);
		terms->unwanted_array =
			subject->array_id ? subject->array_id : terms->unwanted_array;
		last = larger(last, end);
	}
	if (!by_name)
		words_free(&selection->lists[LIST_NAMES]);
	if (!dated)
		return;
	terms->since = not_negative(first - PAST_RUN_WINDOW);
	/* With no end to the window, the runs that are still going come too. */
	terms->until = last + PAST_RUN_WINDOW < clock_now() ? last + PAST_RUN_WINDOW : UNKNOWN;
	terms->near = first;
	terms->enough = terms->unwanted_array ? TASKS_LOOKED_AT
					      : (uint32_t)(PAST_RUN_LIMIT * past->count + subjects);
	terms->flags |= SELECT_FLEXIBLE_WINDOW;
}

/* Where a run at this distance goes: a free place, that of the farthest run, or none. */
static struct past_run *place_for(struct past_workload *workload, amount distance)
{
	struct past_run *farthest = workload->runs;

	if (workload->count < PAST_RUN_LIMIT)
		return &workload->runs[workload->count++];
	for (struct past_run *run = workload->runs; run < workload->runs + workload->count; run++)
		farthest = run->distance > farthest->distance ? run : farthest;
	return distance < farthest->distance ? farthest : NULL;
}

static void keep(struct past_run *place, const struct job *job, struct past_run run)
{
	struct job bare = *job;

	bare.step_count = 0;
	bare.submit_line = bare.jobstats = NULL;
	free(place->job);
	*place = run;
	place->job = job_copy(&bare);
}

/* How much memory a run has shown the need for. A kill ranks above any run that fitted as much. */
static amount memory_shown(const struct run_evidence *run)
{
	return run->killed_for_memory ? run->memory_request * 2 : or_else(run->worst_peak, 0);
}

void past_runs_offer(struct past_runs *past, const struct job *job, const struct policy *policy,
		     struct site_facts site)
{
	/* A job that seems to run past its limit may have been lost by Slurm. */
	const bool ran = job->started && job->runaway_for == 0 &&
			 (!state_is_unfinished(job->state) ||
			  unknown_or_at_most(job->elapsed, job->time_limit));
	struct past_workload *const workload = ran && !job->het_id ? workload_of(past, job) : NULL;

	if (!workload || (job->array_id && job->array_id == workload->subject->array_id))
		return;
	if (state_is_unfinished(job->state) && workload->unfinished++ >= UNFINISHED_LIMIT)
		return;
	const amount apart =
		state_is_unfinished(job->state)
			? 0
			: or_else(job->end - workload->subject->end,
				  (amount)job_family_id(job) - job_family_id(workload->subject));
	struct past_run run = {.distance = larger(apart, -apart)};
	struct past_run *const place = place_for(workload, run.distance);
	const bool may_be_extreme = job->array_id && workload->subject->array_id;
	struct assessment assessment;

	if (!place && !may_be_extreme)
		return;
	assess(&assessment, job, NEEDS_FOR_ADVICE,
	       &(const struct job_context){.policy = policy, .site = &site});
	const struct request_shape shape = request_shape_of(&assessment);
	const struct request asked = request_of(&assessment, &shape);

	run.evidence = run_evidence_of(&assessment, &shape, &asked);
	if (place)
		keep(place, job, run);
	if (may_be_extreme &&
	    memory_shown(&run.evidence) > memory_shown(&workload->largest.evidence))
		keep(&workload->largest, job, run);
	if (may_be_extreme && run.evidence.elapsed > workload->longest.evidence.elapsed)
		keep(&workload->longest, job, run);
}

static bool is_among(const struct past_run *run, const struct past_run *runs, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (runs[i].job && job_is_same_run(runs[i].job, run->job))
			return true;
	return false;
}

static void add_unless_named(const struct past_run *run, const struct job *subject,
			     const struct selection *named, struct past_evidence *evidence)
{
	if (!job_is_same_run(run->job, subject) &&
	    (!named || selection_rank(named, run->job) == RANK_NONE))
		evidence->runs[evidence->count++] = &run->evidence;
}

void past_runs_add_to(const struct past_runs *past, const struct job *subject,
		      const struct selection *named, const struct policy *policy,
		      struct requirement *requirement)
{
	const struct past_workload *const workload = workload_of(past, subject);
	struct past_evidence evidence = {0};

	for (size_t i = 0; workload && i < workload->count; i++)
		add_unless_named(&workload->runs[i], subject, named, &evidence);
	if (workload && workload->largest.job &&
	    !is_among(&workload->largest, workload->runs, workload->count))
		add_unless_named(&workload->largest, subject, named, &evidence);
	if (workload && workload->longest.job &&
	    !is_among(&workload->longest, workload->runs, workload->count) &&
	    !is_among(&workload->longest, &workload->largest, 1))
		add_unless_named(&workload->longest, subject, named, &evidence);
	requirement_add_past(requirement, &evidence, policy);
	requirement->past_unread = past && past->unread;
}

void past_runs_free(struct past_runs *past)
{
	for (size_t i = 0; i < past->count; i++) {
		for (size_t run = 0; run < past->items[i].count; run++)
			free(past->items[i].runs[run].job);
		workload_identity_free(&past->items[i].identity);
		free(past->items[i].largest.job);
		free(past->items[i].longest.job);
	}
	free(past->items);
	*past = (struct past_runs){0};
}
