#include "view/with_past.h"

#include <stdlib.h>

#include "analysis/usage/outcome.h"

struct holder {
	struct view view;
	struct view *next;
	const struct view_context *context;
	const struct selection *chosen;
	struct past_runs *past;
	struct job *held[HELD_SUBJECT_LIMIT];
	size_t count;
	bool overflowed;
};

/* What the query for past runs feeds. */
struct gatherer {
	struct view view;
	const struct holder *holder;
};

static bool gather(struct view *view, const struct job *job)
{
	const struct holder *const holder = ((const struct gatherer *)view)->holder;
	const struct view_context *const context = holder->context;

	if (!holder->chosen || !context->on_site || !context->script ||
	    script_file_may_have_run(context->script, job))
		past_runs_offer(holder->past, job, context->policy,
				view_site_facts(context, job, NEED_ADVICE));
	return true;
}

/* Nothing is lowered for one task of an array, and a heterogeneous job gets no options. */
static bool has_use_for_past(const struct holder *holder, const struct job *job)
{
	return job->started && has_ended(job) && !job->het_id &&
	       (!job->array_id || selection_names_array(holder->context->selection, job));
}

static void find_script(const void *context)
{
	const struct holder *const holder = context;

	view_script(holder->context, holder->held[0]);
}

/* The advice is sound without them, only less exact, so a failure here fails nothing. */
static void read_past_runs(const struct holder *holder)
{
	struct gatherer gatherer = {{.needs = NEEDS_FOR_PAST_RUNS, .add = gather}, holder};
	struct past_runs *const past = holder->past;
	struct query_result result = {0};
	struct selection search;
	struct error ignored;

	past->chosen = holder->chosen != NULL;
	for (size_t i = 0; i < holder->count; i++)
		if (has_use_for_past(holder, holder->held[i]))
			past_runs_expect(past, holder->held[i]);
	if (!past->count)
		return;
	selection_init(&search);
	if (!holder->chosen)
		past_runs_select(past, holder->count, holder->context->on_site, &search);
	const bool prepared = selection_prepare(&search, &ignored);
	struct selection wanted = holder->chosen ? *holder->chosen : search;

	/* A choice of states or figures must not hide the kills. */
	wanted.terms.unwanted_states = 0;
	wanted.terms.flags |= SELECT_KILLS_PASS;
	if (holder->count == 1 && !holder->chosen && (holder->next->needs & NEED_SCRIPT))
		wanted.errand = (struct errand){find_script, holder};
	past->unread = !prepared || !feed_view(holder->context->showing, &wanted, &gatherer.view, 0,
					       &result, &ignored);
	query_result_free(&result);
	selection_free(&search);
}

static bool hand_on(const struct holder *holder)
{
	for (size_t i = 0; i < holder->count; i++)
		if (!holder->next->add(holder->next, holder->held[i]))
			return false;
	return true;
}

static bool add(struct view *view, const struct job *job)
{
	struct holder *const holder = (struct holder *)view;

	if (holder->count < HELD_SUBJECT_LIMIT) {
		holder->held[holder->count++] = job_copy(job);
		return true;
	}
	const bool wanted = holder->overflowed || hand_on(holder);

	holder->overflowed = true;
	return wanted && holder->next->add(holder->next, job);
}

static bool finish(struct view *view, struct error *error)
{
	const struct holder *const holder = (const struct holder *)view;

	/* After an overflow they still serve what is written last, such as an array's summary. */
	read_past_runs(holder);
	if (!holder->overflowed)
		hand_on(holder);
	return holder->next->finish(holder->next, error);
}

static void close_holder(struct view *view)
{
	struct holder *const holder = (struct holder *)view;

	holder->next->close(holder->next);
	past_runs_free(holder->past);
	while (holder->count)
		free(holder->held[--holder->count]);
	free(holder);
}

struct view *with_past_runs(const struct view_context *context, struct view *view,
			    const struct selection *chosen, struct past_runs *past)
{
	struct holder *const holder = alloc_zeroed(1, sizeof *holder);

	*holder = (struct holder){{view->needs | NEEDS_FOR_PAST_RUNS, add, finish, close_holder},
				  view,
				  context,
				  chosen,
				  past,
				  .count = 0};
	return &holder->view;
}
