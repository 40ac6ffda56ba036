#include "source/last_job.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "source/live/queue.h"
#include "source/query.h"

struct search {
	struct sink sink;
	struct job *latest;
};

static bool take(struct sink *sink, const struct job *job)
{
	struct search *const search = (struct search *)sink;
	const struct job *const latest = search->latest;

	if (!job->started || state_is_unfinished(job->state) || !job_family_id(job))
		return true;
	if (!latest || job->end > latest->end ||
	    (!differ(job->end, latest->end) && job_family_id(job) > job_family_id(latest))) {
		free(search->latest);
		search->latest = job_copy(job);
	}
	return true;
}

static bool add_stored_id(struct site *site, const struct selection *filters, struct buffer *id,
			  struct error *error)
{
	/* The short windows spare a busy user the cost of the long ones. */
	static const amount windows[] = {HOUR, DAY, 6 * DAY, 30 * DAY, 365 * DAY};
	const bool one_pass = site->options->paste.path || known(filters->terms.since);
	struct search search = {.sink.take = take};
	struct selection selection = *filters;
	const struct query query = {.site = site, .selection = &selection, .sink = &search.sink};
	bool read = true;

	for (size_t i = 0; read && !search.latest && i < (one_pass ? 1 : COUNT_OF(windows)); i++) {
		struct query_result result;

		if (!one_pass) {
			selection.terms.until = or_else(filters->terms.until, clock_now() + 1);
			selection.terms.since = not_negative(selection.terms.until - windows[i]);
			selection.terms.flags |= SELECT_FLEXIBLE_WINDOW;
		}
		read = query_run(&query, &result, error);
		query_result_free(&result);
	}
	if (read && !search.latest) {
		error_set(error, STATUS_NOT_FOUND,
			  "found no job that has ended, so there is no 'last'; a running job needs "
			  "its id");
		read = false;
	}
	if (read)
		buffer_add_number(id, job_family_id(search.latest));
	if (read && search.latest->cluster && selection.lists[LIST_CLUSTERS].count != 1)
		buffer_printf(id, ";%s", search.latest->cluster);
	free(search.latest);
	return read;
}

static bool chooses_own_jobs_here(struct site *site, const struct selection *filters)
{
	const struct words *const clusters = &filters->lists[LIST_CLUSTERS];
	struct selection others = *filters;

	others.lists[LIST_USERS].count = 0;
	return !site->options->paste.path && !selection_has_filters(&others) &&
	       filters->lists[LIST_USERS].count == 1 && numbers_contain(&filters->uids, getuid()) &&
	       !(filters->terms.flags & SELECT_ALL_CLUSTERS) && clusters->count <= 1 &&
	       (!clusters->count || cluster_facts_is_local(&site->facts, clusters->items[0]));
}

/* The database hears of a job seconds late, so straight after srun it would give the one before. */
bool last_job_add_id(struct site *site, const struct selection *filters, struct buffer *id,
		     struct error *error)
{
	const uint32_t recent = chooses_own_jobs_here(site, filters) ? queue_last_ended() : 0;

	if (recent)
		buffer_add_number(id, recent);
	return recent || add_stored_id(site, filters, id, error);
}
