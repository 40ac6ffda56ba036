#include "source/sacct/by_window.h"

#include <time.h>

#include "base/clock.h"
#include "source/slurmdbd_settings.h"

/* With no name to go by, sacct sends all of a user's jobs, so it looks back only this far. */
#define UNFILTERED_SEARCH (7 * DAY)
/* One user's jobs of a shorter time are seldom enough to repay a further call. */
#define SHORTEST_TO_SURVEY (32 * DAY)

/* scrontab keeps one id for years of runs, so those are read only from this long before the first.
 */
#define REQUEUED_LOOK_BACK (7 * DAY)

/* A job that is asked for by id costs as much as this many in a window. The ids are held. */
enum { COST_BY_ID = 3, MOST_BY_ID = 50000 };

/* Jobs to be read again by id, as names and by id_key(). */
struct deferred {
	struct words names;
	struct numbers keys;
	amount since;
};

struct window_reading {
	struct sacct_request *request;
	/* The selection's terms, with the window that sacct is given. */
	struct selection_terms window;
	struct deferred whole;
	struct deferred often_requeued;
	/* The keys of the call in hand, and of those before it. */
	struct numbers awaited;
	struct numbers asked;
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

static uint64_t id_key(const struct window_reading *reading, const struct job *job)
{
	return (uint64_t)run_collector_cluster_number(&reading->request->assembly.collector, job)
		       << 32 |
	       job->id;
}

/* A task's name is cheaper, as its id may be its array's, but finds no other job with that id. */
static void add_name(struct buffer *name, const struct job *rows, size_t count)
{
	bool one_job = true;

	for (size_t i = 0; i < count; i++)
		one_job = one_job && !rows[i].task_range && rows[i].array_id == rows->array_id &&
			  rows[i].het_id == rows->het_id;
	if (one_job)
		job_id_add(name, rows);
	else
		buffer_add_number(name, rows->id);
}

static void defer(struct window_reading *reading, const struct job *rows, size_t count)
{
	const bool often =
		count > 2 && rows[0].state == STATE_REQUEUED && rows[1].state == STATE_REQUEUED;
	struct deferred *const deferred = often ? &reading->often_requeued : &reading->whole;
	struct buffer name = {0};

	add_name(&name, rows, count);
	words_add_buffer(&deferred->names, &name);
	numbers_add(&deferred->keys, id_key(reading, &rows[count - 1]));
	if (often)
		deferred->since = smaller(deferred->since, rows->submit - REQUEUED_LOOK_BACK);
}

static void forget_deferred(struct window_reading *reading)
{
	struct deferred *const both[] = {&reading->whole, &reading->often_requeued};

	for (size_t i = 0; i < COUNT_OF(both); i++) {
		words_free(&both[i]->names);
		numbers_free(&both[i]->keys);
		both[i]->since = UNKNOWN;
	}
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
	defer(reading, rows, count);
	return true;
}

/* Whether a job of several rows is wanted can depend on how they are joined. */
static bool defer_if_wanted(void *context, const struct job *rows, size_t count)
{
	struct window_reading *const reading = context;

	if (is_only_a_range(rows, count))
		return false;
	reading->surveyed++;
	if (reading->whole.names.count < MOST_BY_ID &&
	    (count > 1 || is_on_edge(&reading->window, rows, count) ||
	     selection_matches(reading->request->selection, rows)))
		defer(reading, rows, count);
	return true;
}

/* An id is asked of every cluster, and may be an array's on another, so other jobs can come too. */
static bool is_not_awaited(void *context, const struct job *rows, size_t count)
{
	const struct window_reading *const reading = context;

	(void)count;
	return !numbers_contain(&reading->awaited, id_key(reading, rows));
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
	const size_t wanted = reading->whole.names.count;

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
		forget_deferred(reading);
	}
	collector->skip = defer_edge_job;
	return list_window(reading);
}

static void add_awaited_names(const struct window_reading *reading, const struct deferred *deferred,
			      struct words *names)
{
	for (size_t i = 0; i < deferred->keys.count; i++)
		if (numbers_contain(&reading->awaited, deferred->keys.items[i]))
			words_add(names, deferred->names.items[i]);
}

/* Before 24.11 no row tells the number of its run, which a finding gives. */
static bool must_count_runs(const struct sacct_request *request)
{
	return (request->selection->terms.needs & NEED_OUTCOME) &&
	       (request->source->refused & FIELD_BIT(F_RESTARTS));
}

static bool call_for_names(struct sacct_request *request, const struct words *names,
			   const char *option, amount moment)
{
	struct words filters = {0};

	sacct_add_list(&filters, "--jobs=", names);
	if (known(moment))
		sacct_add_moment(&filters, option, moment);
	const bool done = sacct_call(request, &filters);

	words_free(&filters);
	return done;
}

/*
 * An id whose rows lie far apart may have been deferred twice, under two names. Runs that ended
 * before `since` are left out, or come without steps if they must be counted.
 */
static bool read_awaited(struct window_reading *reading, amount since)
{
	struct sacct_request *const request = reading->request;
	struct words names = {0};
	bool done = true;

	add_awaited_names(reading, &reading->whole, &names);
	add_awaited_names(reading, &reading->often_requeued, &names);
	if (known(since) && must_count_runs(request)) {
		request->wants_no_steps = true;
		done = call_for_names(request, &names, "--endtime=", since);
		request->wants_no_steps = false;
	}
	done = done && call_for_names(request, &names, "--starttime=", since);
	if (done)
		run_collector_flush(&request->assembly.collector);
	words_free(&names);
	return done;
}

static bool read_deferred(struct window_reading *reading, const struct deferred *deferred)
{
	struct run_collector *const collector = &reading->request->assembly.collector;
	const struct numbers *const keys = &deferred->keys;
	struct numbers *const awaited = &reading->awaited;

	collector->skip = is_not_awaited;
	for (size_t next = 0; next < keys->count && !collector->stopped;) {
		for (awaited->count = 0; next < keys->count && awaited->count < SACCT_IDS_AT_ONCE;
		     next++)
			if (!numbers_contain(&reading->asked, keys->items[next]))
				numbers_add(awaited, keys->items[next]);
		numbers_sort(awaited);
		numbers_merge(&reading->asked, awaited);
		if (awaited->count && !read_awaited(reading, deferred->since))
			return false;
	}
	return true;
}

bool sacct_read_by_window(struct sacct_request *request)
{
	struct run_collector *const collector = &request->assembly.collector;
	struct window_reading reading = {
		.request = request, .whole.since = UNKNOWN, .often_requeued.since = UNKNOWN};

	collector->context = &reading;
	const bool done =
		list_or_survey(&reading) && (request->selection->terms.enough ||
					     (read_deferred(&reading, &reading.whole) &&
					      read_deferred(&reading, &reading.often_requeued)));

	collector->skip = NULL;
	numbers_free(&reading.awaited);
	numbers_free(&reading.asked);
	forget_deferred(&reading);
	return done;
}
