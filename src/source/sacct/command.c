#include "source/sacct/command.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

#include "base/clock.h"
#include "base/input.h"
#include "source/sacct/assembly.h"
#include "source/sacct/layout.h"
#include "source/slurm_command.h"
#include "source/slurmdbd_settings.h"

/* slurmdbd makes one condition of each id, so past a few tasks the whole array is cheaper. */
enum { IDS_AT_ONCE = 1000, TASKS_BY_NAME = 50 };

/* A search that need not find every job waits this long for sacct, which prints nothing until it
 * has them all. */
enum { SEARCH_MILLISECONDS = 3000 };
/* With no name to go by, sacct sends all of a user's jobs, so it looks back only this far. */
#define UNFILTERED_SEARCH (7 * DAY)

struct command {
	struct source source;
	/* The recent fields that this site's sacct has refused. */
	uint64_t refused;
	/* What MaxQueryTimeRange is thought to allow, once a window has been refused. Else 0. */
	amount widest_window;
};

struct sacct_request {
	struct command *command;
	const struct selection *selection;
	struct assembly assembly;
	struct layout layout;
	/* Jobs with records outside the window, to be read again by id: as names and by id_key().
	 */
	struct words edge_jobs;
	struct numbers edge_job_keys;
	/* The ids to ask for now, by number, and their cluster; null for all the selected ones. */
	struct job_ids ids;
	const char *cluster;
	/* The array tasks that have come, while some are asked for by name. */
	struct numbers tasks;
	bool notes_tasks;
	bool wants_only_ranges;
	/* The selection's terms, with the window that sacct is given. */
	struct selection_terms window;
	struct error *error;
};

/* Every call asks for Restarts. With FailedNode and StdOut, which are older, one refusal tells of
 * all, and a later call need not be refused again. */
static uint64_t fields_to_ask(const struct sacct_request *request)
{
	return (request->assembly.cells.wanted | FIELD_BIT(F_FAILED_NODE) | FIELD_BIT(F_STD_OUT)) &
	       fields_with(FIELD_ASKED) & ~request->command->refused;
}

static void add_format(struct sacct_request *request, struct words *arguments)
{
	struct buffer text = {0};
	uint32_t secret = 0;

	/* A random delimiter cannot have been put in a job name. */
	if (getrandom(&secret, sizeof secret, GRND_NONBLOCK) < 0)
		secret = (uint32_t)(uintptr_t)request;
	snprintf(request->layout.delimiter, sizeof request->layout.delimiter, "~%08x", secret);
	request->layout.exact = true;
	buffer_printf(&text, "--delimiter=%s", request->layout.delimiter);
	words_add_buffer(arguments, &text);
	fields_add_names(&text, fields_to_ask(request));
	layout_from_list(&request->layout, buffer_text(&text), request->error);
	words_add(arguments, "-o");
	words_add_buffer(arguments, &text);
}

/* sacct knows no globs and strips quotes, so such lists are left to jeff. */
static void add_list(struct words *arguments, const char *option, const struct words *names)
{
	struct buffer text = {0};

	for (size_t i = 0; i < names->count; i++)
		if (selection_is_glob(names->items[i]) || strpbrk(names->items[i], "\"',\\"))
			return;
	if (!names->count)
		return;
	buffer_add(&text, option);
	words_join(names, ",", &text);
	words_add_buffer(arguments, &text);
}

/* Epoch seconds are unambiguous when clocks go back. sacct refuses values under a million. */
static void add_moment(struct words *arguments, const char *option, amount moment)
{
	struct buffer text = {0};

	buffer_printf(&text, "%suts%.0f", option, larger(moment, 1e6));
	words_add_buffer(arguments, &text);
}

/* sacct refuses a user whom passwd does not know, so then jeff lists all and filters. */
static void add_filters(const struct sacct_request *request, struct words *arguments)
{
	const struct selection *const selection = request->selection;
	const struct selection_terms *const window = &request->window;
	const struct words *const lists = selection->lists;

	/* sacct's window ends now unless told otherwise, and must not start after its end. */
	add_moment(arguments,
		   "--starttime=", smaller(or_else(window->since, 0), (amount)time(NULL) - 1));
	if (known(window->until))
		add_moment(arguments, "--endtime=", window->until);
	if (selection->uids.count && selection->uids.count == lists[LIST_USERS].count)
		add_list(arguments, "--user=", &lists[LIST_USERS]);
	else
		words_add(arguments, "--allusers");
	add_list(arguments, "--accounts=", &lists[LIST_ACCOUNTS]);
	add_list(arguments, "--name=", &lists[LIST_NAMES]);
}

static void add_clusters(const struct sacct_request *request, struct words *arguments)
{
	struct words own = {0};

	if (request->cluster)
		words_add(&own, request->cluster);
	if (!own.count && (request->selection->terms.flags & SELECT_ALL_CLUSTERS))
		words_add(arguments, "--allclusters");
	else
		add_list(arguments, "--clusters=",
			 own.count ? &own : &request->selection->lists[LIST_CLUSTERS]);
	words_free(&own);
}

static uint64_t task_key(uint64_t array, uint32_t task)
{
	return array << 32 | task;
}

static bool take_record(struct sacct_request *request, const struct input *input)
{
	struct assembly *const assembly = &request->assembly;

	layout_fill(&request->layout, &assembly->cells);
	const char *const id = cell_text(&assembly->cells, F_JOB_ID);
	if (request->wants_only_ranges && !(id && strchr(id, '[')))
		return true;
	if (!assembly_take(assembly))
		return assembly_fail(assembly, input->name, input->line_number, request->error);
	if (request->notes_tasks && !assembly->job.step_count)
		numbers_add(&request->tasks,
			    task_key(assembly->job.array_id, assembly->job.array_task));
	return true;
}

/* A record is whole once it has all its cells; before that, a newline is part of a name. */
static bool read_records(struct sacct_request *request, struct input *input)
{
	struct buffer record = {0};
	bool valid = true;
	size_t length;

	for (char *line; valid && !request->assembly.collector.stopped &&
			 (line = input_line(input, &length, request->error));) {
		const bool continued = record.length > 0;
		if (continued)
			buffer_add_item(&record, "\n", line);
		if ((continued && !strstr(line, request->layout.delimiter)) ||
		    layout_split(&request->layout, continued ? buffer_text(&record) : line) <
			    request->layout.count) {
			if (!continued)
				buffer_add(&record, line);
			continue;
		}
		valid = take_record(request, input);
		record.length = 0;
	}
	if (valid && !input->failed && !request->assembly.collector.stopped &&
	    (record.length || input->unterminated))
		valid = fail(request->error, "sacct's output broke off in line %zu; try again",
			     input->line_number);
	buffer_free(&record);
	return valid && !input->failed;
}

/* An older sacct names the first field that it does not know. The later ones are newer still. */
static bool note_refused_field(struct sacct_request *request, const char *message)
{
	const uint64_t recent = fields_with(FIELD_RECENT);

	for (enum field field = F_JOB_ID; field < FIELD_COUNT; field++) {
		if ((fields_to_ask(request) & recent & FIELD_BIT(field)) &&
		    strstr(message, fields[field].name)) {
			request->command->refused |= recent & ~(FIELD_BIT(field) - 1);
			return true;
		}
	}
	return false;
}

enum attempt { ATTEMPT_DONE, ATTEMPT_FAILED, ATTEMPT_AGAIN };

static enum attempt attempt(struct sacct_request *request, const struct words *filters)
{
	struct words arguments = {0};
	struct child sacct;
	enum attempt result = ATTEMPT_FAILED;

	for (size_t i = 0; i < filters->count; i++)
		words_add(&arguments, filters->items[i]);
	add_clusters(request, &arguments);
	add_format(request, &arguments);
	if (!slurm_command_start(&sacct, "sacct -P -n -D --noconvert", &arguments)) {
		error_set(request->error, STATUS_FAILED,
			  "%s; put Slurm's commands in PATH, or use --config or --from-sacct",
			  buffer_text(&sacct.message));
	} else {
		struct input input = {.descriptor = sacct.output_pipe, .name = "sacct's output"};
		if (request->selection->terms.enough &&
		    poll(&(struct pollfd){.fd = sacct.output_pipe, .events = POLLIN}, 1,
			 SEARCH_MILLISECONDS) == 0)
			error_set(request->error, STATUS_FAILED, "sacct gave no answer in time");
		else if (read_records(request, &input))
			result = ATTEMPT_DONE;
		if (input.ended)
			child_finish(&sacct);
		const char *const message = buffer_text(&sacct.message);
		/* sacct can report an error from slurmdbd, print nothing, and still exit with 0. */
		if (input.ended &&
		    (!sacct.succeeded || (!input.line_number && strstr(message, "error")))) {
			error_set(request->error, STATUS_FAILED, "sacct failed: %s", message);
			result = !input.line_number && note_refused_field(request, message)
					 ? ATTEMPT_AGAIN
					 : ATTEMPT_FAILED;
		}
		input_free(&input);
	}
	child_free(&sacct);
	words_free(&arguments);
	return result;
}

static bool call_sacct(struct sacct_request *request, const struct words *filters)
{
	enum attempt result;

	while ((result = attempt(request, filters)) == ATTEMPT_AGAIN)
		;
	if (result == ATTEMPT_DONE)
		assembly_end_text(&request->assembly);
	return result == ATTEMPT_DONE;
}

static bool call_for_ids(struct sacct_request *request, const struct words *ids)
{
	bool done = true;

	for (size_t first = 0; done && first < ids->count && !request->assembly.collector.stopped;
	     first += IDS_AT_ONCE) {
		const size_t left = ids->count - first;
		const struct words batch = {.items = ids->items + first,
					    .count = left < IDS_AT_ONCE ? left : IDS_AT_ONCE};
		struct words filters = {0};
		add_list(&filters, "--jobs=", &batch);
		if (request->wants_only_ranges)
			words_add(&filters, "--allocations");
		done = call_sacct(request, &filters);
		words_free(&filters);
	}
	return done;
}

/* How many of the ids have the number of the first. */
static size_t count_same_number(const struct job_id *ids, size_t count)
{
	size_t alike = 1;

	while (alike < count && ids[alike].number == ids->number)
		alike++;
	return alike;
}

static bool are_few_tasks(const struct job_id *ids, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (ids[i].kind != ID_TASKS || ids[i].members.first != ids[i].members.last)
			return false;
	return count <= TASKS_BY_NAME;
}

static void name_ids(struct sacct_request *request, const struct job_id *ids, size_t count,
		     struct words *names)
{
	const bool by_task = are_few_tasks(ids, count);
	struct buffer name = {0};

	request->notes_tasks |= by_task;
	for (size_t i = 0; i < (by_task ? count : 1); i++) {
		if (ids[i].kind == ID_SLUID)
			job_id_add_sluid(&name, ids[i].number);
		else
			buffer_add_number(&name, ids[i].number);
		if (by_task)
			buffer_printf(&name, "_%u", ids[i].members.first);
		words_add_buffer(names, &name);
	}
}

/* sacct does not find a task by name while it is inside a range that has not started. */
static void name_array_of_missing(struct sacct_request *request, const struct job_id *ids,
				  size_t count, struct words *names)
{
	struct buffer name = {0};
	bool missing = false;

	if (!are_few_tasks(ids, count))
		return;
	for (size_t i = 0; i < count; i++)
		missing |= !numbers_contain(&request->tasks,
					    task_key(ids->number, ids[i].members.first));
	if (missing) {
		buffer_add_number(&name, ids->number);
		words_add_buffer(names, &name);
	}
}

/* `name` is given the ids of each number in turn, and adds what to ask sacct for. */
static bool call_for_numbers(struct sacct_request *request,
			     void (*name)(struct sacct_request *request, const struct job_id *ids,
					  size_t count, struct words *names))
{
	const struct job_id *const ids = request->ids.items;
	const size_t count = request->ids.count;
	struct words names = {0};

	for (size_t first = 0; first < count;) {
		const size_t alike = count_same_number(ids + first, count - first);
		name(request, ids + first, alike, &names);
		first += alike;
	}
	const bool done = call_for_ids(request, &names);
	words_free(&names);
	return done;
}

/* If any id of a number has no cluster, all go with it, or sacct would print some jobs twice. */
static void choose_ids(struct sacct_request *request)
{
	const struct selection *const selection = request->selection;
	const struct job_id *const ids = selection->ids_by_number;

	request->ids.count = 0;
	for (size_t first = 0, end; first < selection->ids.count; first = end) {
		bool all_tied = true;
		end = first + count_same_number(ids + first, selection->ids.count - first);
		for (size_t i = first; i < end; i++)
			all_tied = all_tied && selection_cluster_of(selection, &ids[i]);
		for (size_t i = first; i < end; i++)
			if (request->cluster ==
			    (all_tied ? selection_cluster_of(selection, &ids[i]) : NULL))
				*LIST_ADD(&request->ids) = ids[i];
	}
}

/* `cluster` is an entry of the selection's list, or null for the ids that are tied to none. */
static bool read_named_on(struct sacct_request *request, const char *cluster)
{
	request->cluster = cluster;
	choose_ids(request);
	request->tasks.count = 0;
	request->wants_only_ranges = false;
	if (!call_for_numbers(request, name_ids))
		return false;
	numbers_sort(&request->tasks);
	request->notes_tasks = false;
	request->wants_only_ranges = true;
	return call_for_numbers(request, name_array_of_missing);
}

static bool read_named(struct sacct_request *request)
{
	const struct words *const clusters = &request->selection->lists[LIST_CLUSTERS];
	bool done = read_named_on(request, NULL);

	for (size_t i = 0; done && i < clusters->count; i++)
		done = read_named_on(request, clusters->items[i]);
	return done;
}

static uint64_t id_key(struct sacct_request *request, const struct job *job)
{
	return (uint64_t)run_collector_cluster_number(&request->assembly.collector, job) << 32 |
	       job->id;
}

/* sacct leaves out steps and runs outside its window, which would lower the figures. */
static bool defer_edge_job(void *context, const struct job *rows, size_t count)
{
	struct sacct_request *const request = context;
	const struct selection_terms *const terms = &request->window;
	const struct job *const last = &rows[count - 1];
	struct buffer name = {0};

	if (last->task_range || (unknown_or_at_least(rows->submit, terms->since) &&
				 !(known(terms->until) && state_may_continue(last->state))))
		return false;
	job_id_add(&name, last);
	words_add_buffer(&request->edge_jobs, &name);
	numbers_add(&request->edge_job_keys, id_key(request, last));
	return true;
}

static bool is_not_edge_job(void *context, const struct job *rows, size_t count)
{
	struct sacct_request *const request = context;

	(void)count;
	return !numbers_contain(&request->edge_job_keys, id_key(request, rows));
}

/* sacct does not say what MaxQueryTimeRange is. sacctmgr does; failing that, the window is halved.
 */
static void learn_widest_window(struct command *command, amount refused)
{
	if (command->widest_window == 0) {
		struct settings slurmdbd = {0};
		struct answers answers = {0};

		slurmdbd_settings_ask(&slurmdbd, &answers);
		answers_free(&answers);
		command->widest_window =
			settings_number(&slurmdbd, SETTING_MAX_QUERY_TIME_RANGE) - WINDOW_SLACK;
		settings_free(&slurmdbd);
	}
	if (unknown_or_at_most(command->widest_window, 0) ||
	    command->widest_window > refused - WINDOW_SLACK)
		command->widest_window = refused / 2;
}

/* "-S 7d" must fit a limit of 7 days, as it does in the database. */
static bool may_narrow(const struct sacct_request *request, amount widest)
{
	const struct selection_terms *const terms = &request->selection->terms;

	return (terms->flags & SELECT_FLEXIBLE_WINDOW) ||
	       (!known(terms->until) && clock_now() - terms->since <= widest + 2 * WINDOW_SLACK);
}

static bool list_window(struct sacct_request *request)
{
	struct command *const command = request->command;
	struct selection_terms *const window = &request->window;

	*window = request->selection->terms;
	if (window->enough && !request->selection->lists[LIST_NAMES].count)
		window->since = larger(window->since, window->near - UNFILTERED_SEARCH);
	for (;;) {
		struct words filters = {0};

		if (command->widest_window > 0 && may_narrow(request, command->widest_window))
			selection_narrow_window(window, command->widest_window);
		add_filters(request, &filters);
		const bool listed = call_sacct(request, &filters);
		const amount width = or_else(window->until, clock_now()) - window->since;

		words_free(&filters);
		command->source.allowed_since = window->since;
		if (listed || unknown_or_at_most(width, WINDOW_SLACK) ||
		    !strstr(request->error->text, "Too wide"))
			return listed;
		learn_widest_window(command, width);
		if (!may_narrow(request, command->widest_window))
			return false;
	}
}

static bool read_window(struct sacct_request *request)
{
	struct run_collector *const collector = &request->assembly.collector;

	collector->skip = defer_edge_job;
	collector->context = request;
	if (!list_window(request))
		return false;
	run_collector_flush(collector);
	collector->skip = is_not_edge_job;
	numbers_sort(&request->edge_job_keys);
	return request->selection->terms.enough || call_for_ids(request, &request->edge_jobs);
}

static bool read_command(struct source *source, const struct selection *selection,
			 struct sink *sink, struct error *error)
{
	struct sacct_request request = {
		.command = (struct command *)source, .selection = selection, .error = error};

	source->allowed_since = 0;
	assembly_init(&request.assembly, selection, sink);
	const bool done = (selection->ids.count ? read_named(&request) : read_window(&request)) &&
			  run_collector_finish(&request.assembly.collector, error);
	assembly_free(&request.assembly);
	layout_free(&request.layout);
	words_free(&request.edge_jobs);
	numbers_free(&request.edge_job_keys);
	numbers_free(&request.tasks);
	free(request.ids.items);
	return done;
}

static void close_command(struct source *source)
{
	free(source);
}

struct source *sacct_command_open(void)
{
	struct command *const command = alloc_zeroed(1, sizeof *command);

	command->source = (struct source){.read = read_command, .close = close_command};
	return &command->source;
}
