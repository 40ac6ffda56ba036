#include "source/sacct/call.h"

#include <poll.h>
#include <stdio.h>
#include <sys/random.h>

#include "base/input.h"
#include "source/slurm_command.h"

/* A search that need not find every job waits this long for sacct, which prints nothing until it
 * has them all. */
enum { SEARCH_MILLISECONDS = 3000 };

/* Every call asks for Restarts. With FailedNode and StdOut, which are older, one refusal tells of
 * all, and a later call need not be refused again. */
static uint64_t fields_to_ask(const struct sacct_request *request)
{
	return (request->assembly.cells.wanted | FIELD_BIT(F_FAILED_NODE) | FIELD_BIT(F_STD_OUT)) &
	       fields_with(FIELD_ASKED) & ~request->source->refused;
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

bool sacct_takes_list(const struct words *names)
{
	for (size_t i = 0; i < names->count; i++)
		if (selection_is_glob(names->items[i]) || strpbrk(names->items[i], "\"',\\"))
			return false;
	return true;
}

void sacct_add_list(struct words *arguments, const char *option, const struct words *names)
{
	struct buffer text = {0};

	if (!names->count || !sacct_takes_list(names))
		return;
	buffer_add(&text, option);
	words_join(names, ",", &text);
	words_add_buffer(arguments, &text);
}

/* Epoch seconds are unambiguous when clocks go back. sacct refuses values under a million. */
void sacct_add_moment(struct words *arguments, const char *option, amount moment)
{
	struct buffer text = {0};

	buffer_printf(&text, "%suts%.0f", option, larger(moment, 1e6));
	words_add_buffer(arguments, &text);
}

static void add_clusters(const struct sacct_request *request, struct words *arguments)
{
	struct words own = {0};

	if (request->cluster)
		words_add(&own, request->cluster);
	if (!own.count && (request->selection->terms.flags & SELECT_ALL_CLUSTERS))
		words_add(arguments, "--allclusters");
	else
		sacct_add_list(arguments, "--clusters=",
			       own.count ? &own : &request->selection->lists[LIST_CLUSTERS]);
	words_free(&own);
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
	if (request->tasks && !assembly->job.step_count)
		numbers_add(request->tasks,
			    sacct_task_key(assembly->job.array_id, assembly->job.array_task));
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
			request->source->refused |= recent & ~(FIELD_BIT(field) - 1);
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
	/* slurmdbd makes a query for each job's steps, which takes nine tenths of the time. */
	if (request->wants_no_steps || request->wants_only_ranges ||
	    !(request->selection->terms.needs & NEED_STEPS))
		words_add(&arguments, "--allocations");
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

bool sacct_call(struct sacct_request *request, const struct words *filters)
{
	enum attempt result;

	while ((result = attempt(request, filters)) == ATTEMPT_AGAIN)
		;
	if (result == ATTEMPT_DONE)
		assembly_end_text(&request->assembly);
	return result == ATTEMPT_DONE;
}
