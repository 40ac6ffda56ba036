#include "source/sacct/by_window.h"

#include <time.h>

#include "base/clock.h"
#include "source/sacct/deferred_jobs.h"
#include "source/slurmdbd_settings.h"

/* With no name to go by, sacct sends all of a user's jobs, so it looks back only this far. */
#define UNFILTERED_SEARCH (7 * DAY)
/* One user's jobs of a shorter time are seldom enough to repay a further call. */
#define SHORTEST_TO_SURVEY (32 * DAY)

/* A job that is asked for by id costs as much as this many in a window. The ids are held. */
enum { COST_BY_ID = 3, MOST_BY_ID = 50000 };

struct window_reading {
	struct sacct_request *request;
	/* The selection's terms, with the window that sacct is given. */
	struct selection_terms window;
	struct deferred_jobs deferred;
	/* How many jobs a survey has seen. It hands on the pending ranges itself. */
	size_t surveyed;
	bool has_ranges;
};

/* sacct refuses a user whom passwd does not know, so then jeff lists all and filters. */
static bool sacct_knows_users(const struct selection *selection)
{
	return selection->uids.count && selection->uids.count == selection->lists[LIST_USERS].count;
}

static void add_filters(const struct selection *selection, const struct selection_terms *window,
			struct words *arguments)
{
	const struct words *const lists = selection->lists;

	/* sacct's window ends now unless told otherwise, and must not start after its end. */
	sacct_add_moment(arguments, "--starttime=",
			 smaller(or_else(window->since, 0), (amount)time(NULL) - 1));
	if (known(window->until))
		sacct_add_moment(arguments, "--endtime=", window->until);
	if (sacct_knows_users(selection))
		sacct_add_list(arguments, "--user=", &lists[LIST_USERS]);
	else
		words_add(arguments, "--allusers");
	sacct_add_list(arguments, "--accounts=", &lists[LIST_ACCOUNTS]);
	sacct_add_list(arguments, "--name=", &lists[LIST_NAMES]);
}

/* sacct leaves out steps and runs outside its window, which would lower the figures. */
static bool is_on_edge(const struct selection_terms *window, const struct job *rows, size_t count)
{
	return rows->submit < window->since ||
	       (known(window->until) && state_may_continue(rows[count - 1].state));
}

static bool is_only_a_range(const struct job *rows, size_t count)
{
	return count == 1 && rows->task_range;
}

static bool defer_edge_job(void *context, const struct job *rows, size_t count)
{
	struct window_reading *const reading = context;

	if (is_only_a_range(rows, count))
		return reading->has_ranges;
	if (!is_on_edge(&reading->window, rows, count))
		return false;
	deferred_jobs_add(&reading->deferred, rows, count);
	return true;
}

/* Whether a job of several rows is wanted can depend on how they are joined. */
static bool defer_if_wanted(void *context, const struct job *rows, size_t count)
{
	struct window_reading *const reading = context;

	if (is_only_a_range(rows, count))
		return false;
	reading->surveyed++;
	if (reading->deferred.whole.names.count < MOST_BY_ID &&
	    (count > 1 || is_on_edge(&reading->window, rows, count) ||
	     selection_matches(reading->request->selection, rows)))
		deferred_jobs_add(&reading->deferred, rows, count);
	return true;
}

/* sacct does not say what MaxQueryTimeRange is. sacctmgr does; failing that, the window is halved.
 */
static void learn_widest_window(struct sacct_source *source, amount refused)
{
	if (source->widest_window == 0) {
		struct settings slurmdbd = {0};
		struct answers answers = {0};

		slurmdbd_settings_ask(&slurmdbd, &answers);
		answers_free(&answers);
		source->widest_window =
			settings_number(&slurmdbd, SETTING_MAX_QUERY_TIME_RANGE) - WINDOW_SLACK;
		settings_free(&slurmdbd);
	}
	if (unknown_or_at_most(source->widest_window, 0) ||
	    source->widest_window > refused - WINDOW_SLACK)
		source->widest_window = refused / 2;
}

/* "-S 7d" must fit a limit of 7 days, as it does in the database. */
static bool may_narrow(const struct sacct_request *request, amount widest)
{
	const struct selection_terms *const terms = &request->selection->terms;

	return (terms->flags & SELECT_FLEXIBLE_WINDOW) ||
	       (!known(terms->until) && clock_now() - terms->since <= widest + 2 * WINDOW_SLACK);
}

static bool list_window(struct window_reading *reading)
{
	struct sacct_request *const request = reading->request;
	struct sacct_source *const source = request->source;
	struct selection_terms *const window = &reading->window;

	*window = request->selection->terms;
	if (window->enough && !request->selection->lists[LIST_NAMES].count)
		window->since = larger(window->since, window->near - UNFILTERED_SEARCH);
	for (;;) {
		struct words filters = {0};

		if (source->widest_window > 0 && may_narrow(request, source->widest_window))
			selection_narrow_window(window, source->widest_window);
		add_filters(request->selection, window, &filters);
		const bool listed = sacct_call(request, &filters);
		const amount width = or_else(window->until, clock_now()) - window->since;

		words_free(&filters);
		source->source.allowed_since = window->since;
		if (listed)
			run_collector_flush(&request->assembly.collector);
		if (listed || unknown_or_at_most(width, WINDOW_SLACK) ||
		    !strstr(request->error->text, "Too wide"))
			return listed;
		learn_widest_window(source, width);
		if (!may_narrow(request, source->widest_window))
			return false;
	}
}

/* Whether jeff itself must turn jobs away, and probably most of them. */
static bool filters_beyond_sacct(const struct selection *selection)
{
	const struct words *const lists = selection->lists;

	return lists[LIST_RULES].count || lists[LIST_DIRECTORIES].count ||
	       lists[LIST_NODES].count || lists[LIST_PARTITIONS].count || lists[LIST_QOS].count ||
	       !sacct_takes_list(&lists[LIST_NAMES]) || !sacct_takes_list(&lists[LIST_ACCOUNTS]) ||
	       (lists[LIST_USERS].count && !sacct_knows_users(selection)) ||
	       (selection->terms.unwanted_states & STATE_BIT(STATE_COMPLETED));
}

/* A survey lists the window without steps, to learn which jobs to ask for by id. */
static bool is_worth_a_survey(const struct selection *selection)
{
	const struct selection_terms *const terms = &selection->terms;

	return (terms->needs & NEED_STEPS) && !terms->enough && filters_beyond_sacct(selection) &&
	       (!sacct_knows_users(selection) ||
		unknown_or_at_least(or_else(terms->until, clock_now()) - terms->since,
				    SHORTEST_TO_SURVEY));
}

static bool survey_found_few(const struct window_reading *reading)
{
	const size_t wanted = reading->deferred.whole.names.count;

	return wanted <= SACCT_IDS_AT_ONCE ||
	       (wanted < MOST_BY_ID && wanted * COST_BY_ID <= reading->surveyed);
}

static bool list_or_survey(struct window_reading *reading)
{
	struct sacct_request *const request = reading->request;
	struct run_collector *const collector = &request->assembly.collector;

	if (is_worth_a_survey(request->selection)) {
		collector->skip = defer_if_wanted;
		request->wants_no_steps = true;
		if (!list_window(reading))
			return false;
		request->wants_no_steps = false;
		if (collector->stopped || survey_found_few(reading))
			return true;
		reading->has_ranges = true;
		deferred_jobs_clear(&reading->deferred);
	}
	collector->skip = defer_edge_job;
	return list_window(reading);
}

bool sacct_read_by_window(struct sacct_request *request)
{
	struct run_collector *const collector = &request->assembly.collector;
	struct window_reading reading = {.request = request,
					 .deferred = deferred_jobs_for(request)};

	collector->context = &reading;
	const bool done = list_or_survey(&reading) && (request->selection->terms.enough ||
						       deferred_jobs_read(&reading.deferred));

	collector->skip = NULL;
	deferred_jobs_clear(&reading.deferred);
	return done;
}
