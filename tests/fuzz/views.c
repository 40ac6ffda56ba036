/* Absurd numbers pass through a parser unharmed, and do their damage in the analysis and views. */
#include <ctype.h>
#include <stdio.h>

#include "base/scan.h"
#include "harness.h"
#include "output/rows/columns.h"

#if JEFF_JS1
#include <json.h>
#endif

static struct step sample_step(int32_t id, amount nodes, const char *node_list)
{
	struct step step = step_blank;

	step.id = id;
	step.state = STATE_COMPLETED;
	step.reported = true;
	step.ending = (struct ending){0, 0, UNKNOWN};
	step.allocated = (struct allocation){nodes, 4 * nodes, 8 * GIB * nodes, 0};
	step.tasks = nodes;
	step.start = FUZZ_NOW - HOUR;
	step.end = FUZZ_NOW;
	step.elapsed = HOUR;
	step.user_cpu = step.counted_cpu = HOUR * MICROSECONDS;
	step.system_cpu = 0;
	step.memory = (struct spread){nodes * GIB, GIB, GIB};
	step.node_list = node_list;
	return step;
}

struct job sample_job(void)
{
	static struct step steps[2];
	struct job job = job_blank;

	steps[0] = sample_step(STEP_BATCH, 1, "n01");
	steps[1] = sample_step(1, 2, "n[01-02]");
	job.id = 1056;
	job.state = STATE_COMPLETED;
	job.started = true;
	job.ending = steps[1].ending;
	job.allocated = steps[1].allocated;
	job.submit = job.eligible = job.start = FUZZ_NOW - HOUR;
	job.end = FUZZ_NOW;
	job.elapsed = HOUR;
	job.time_limit = DAY;
	job.requested_cpus = 8;
	job.requested_memory = 8 * GIB;
	job.requested_memory_per = PER_NODE;
	job.user = "user1";
	job.name = "sample";
	job.node_list = "n[01-02]";
	job.steps = steps;
	job.step_count = COUNT_OF(steps);
	return job;
}

/* What printf makes of an unknown or unlimited amount, unless the input has the word itself. */
static bool has_stray_word(const char *text, const char *word)
{
	for (const char *at = text; !input_contains(word) && (at = strstr(at, word)); at++)
		if ((at == text || !is_letter(at[-1])) &&
		    (!is_letter(at[3]) || strchr("KMGTPE", at[3])))
			return true;
	return false;
}

static bool has_control_byte(const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (iscntrl((unsigned char)text[i]) && text[i] != '\n' &&
		    !starts_with(text + i, "\r\n"))
			return true;
	return false;
}

static bool is_json_lines(const char *text)
{
	bool valid = true;

#if JEFF_JS1
	struct json_tokener *const parser = json_tokener_new();
	json_tokener_set_flags(parser, JSON_TOKENER_STRICT);
	for (const char *end; valid && (end = strchr(text, '\n')); text = end + 1) {
		json_object_put(json_tokener_parse_ex(parser, text, (int)(end - text)));
		valid = json_tokener_get_error(parser) == json_tokener_success;
	}
	json_tokener_free(parser);
#else
	(void)text;
#endif
	return valid;
}

/* Every element is closed in order, and no "<", ">" or quote is anything but markup. */
static bool is_well_formed(const char *text)
{
	const char *open[32];
	size_t depth = 0;

	while ((text = strpbrk(text, "<>"))) {
		const char *const name = text + 1 + (text[1] == '/');
		const char *const end = strpbrk(name, "<>");
		size_t quotes = 0;

		if (*text == '>' || !end || *end == '<' || depth == COUNT_OF(open))
			return false;
		for (const char *at = name; at < end; at++)
			quotes += *at == '"';
		if (quotes % 2)
			return false;
		if (text[1] == '/') {
			if (!depth || strcspn(open[--depth], " >") != (size_t)(end - name) ||
			    strncmp(open[depth], name, (size_t)(end - name)) != 0)
				return false;
		} else if (*name != '!' && end[-1] != '/') {
			open[depth++] = name;
		}
		text = end + 1;
	}
	return !depth;
}

/* The style sheet is constant, and has ">" in its selectors. */
static bool is_sound_page(const char *text)
{
	struct buffer page = {0};
	const char *const style = strstr(text, "<style>");

	buffer_add_bytes(&page, text, style ? (size_t)(style - text) : 0);
	buffer_add(&page, style ? strstr(style, "</style>") + strlen("</style>") : text);
	const bool sound = is_well_formed(buffer_text(&page)) && !strstr(page.bytes, "width=\"-") &&
			   !strstr(page.bytes, "height=\"-");

	buffer_free(&page);
	return sound;
}

const struct format *format_named(const char *option)
{
	const struct format *format = formats;

	while (strcmp(format->option, option) != 0)
		format++;
	return format;
}

void check_output(struct buffer *output, const struct view_type *type, const struct format *format)
{
	const char *const text = buffer_text(output);
	/* A diff must quote the script as it is. */
	const char *const fault =
		!type->reads_script && has_control_byte(text, output->length) ? "a control byte"
		: has_stray_word(text, "nan") || has_stray_word(text, "inf")  ? "nan or inf"
		: format == format_named("json") && !is_json_lines(text)      ? "invalid JSON"
		: format->add_head && !is_sound_page(text)		      ? "unsound HTML"
									      : NULL;

	if (fault)
		fprintf(stderr, "%s\nThat output has %s.\n", text, fault);
	REQUIRE(!fault);
}

/* RFC 5322's. */
enum { LONGEST_LINE = 998 };

static bool is_own_header(const char *line)
{
	static const char *const starts[] = {" ",
					     "From:",
					     "To:",
					     "Subject:",
					     "Date:",
					     "Auto-Submitted:",
					     "MIME-Version:",
					     "Content-Type:",
					     "Content-Transfer-Encoding:"};

	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (starts_with(line, starts[i]))
			return true;
	return false;
}

void check_mail_message(char *message, bool has_html)
{
	size_t recipient_lines = 0;
	size_t boundaries = 0;
	bool in_body = false;

	for (const char *line; (line = strsep(&message, "\n"));) {
		REQUIRE(strlen(line) <= LONGEST_LINE && strcmp(line, ".") != 0);
		for (const char *at = line; *at; at++)
			REQUIRE(*at >= ' ' && *at <= '~');
		in_body |= !*line;
		REQUIRE(in_body || (is_own_header(line) && line[strspn(line, " ")]));
		recipient_lines += !in_body && starts_with(line, "To:");
		boundaries += starts_with(line, "--=_jeff");
	}
	REQUIRE(in_body && recipient_lines == 1 && boundaries == (has_html ? 3 : 0));
}

void show_in_view(const struct view_type *type, struct style style, const char *value,
		  const struct job *jobs, size_t count)
{
	const struct view_options options = {.value = value, .what_if = {64 * GIB, 1.1}};
	struct output output = {
		.held = true, .terminal = !style.format, .width = style.format ? 0 : 100};
	struct script_file script = {.path = "job.sh", .submission = submission_blank};
	struct policy policy = policy_defaults;

	struct selection everything;
	struct error error;

	policy.min_elapsed = 5;
	if (!style.format)
		style.format = type->format ? type->format : &format_text;
	if (type->reads_script && value) {
		buffer_add(&script.text, value);
		submission_read_script(&script.submission, buffer_text(&script.text));
	}
	selection_init(&everything);
	const struct view_context context = {.output = &output,
					     .style = &style,
					     .options = &options,
					     .selection = &everything,
					     .policy = &policy,
					     .script = type->reads_script ? &script : NULL,
					     .result = &(struct query_result){.jobs = count,
									      .first_end = UNKNOWN,
									      .last_end = UNKNOWN},
					     .subject = jobs};
	struct view *const view = type->open(&context, &error);

	if (view) {
		for (size_t i = 0; i < count && view->add(view, &jobs[i]); i++)
			;
		view->finish(view, &error);
		view->close(view);
		format_end_page(style.format, &output, true);
		check_output(&output.text, type, style.format);
	}
	output_free(&output);
	script_file_free(&script);
}

static struct words every_column(void)
{
	static struct words names;

	if (names.count)
		return names;
	for (const struct column *column = columns; column->name; column++)
		if (column->flags & FOR_JOBS)
			words_add(&names, column->name);
	return names;
}

void show_in_every_view(const struct job *jobs, size_t count)
{
	struct style style = {.limit = SIZE_MAX};

	for (const struct view_type *const *type = views; *type; type++)
		if (count || (*type)->jobs != JOBS_EARLIER)
			show_in_view(*type, style,
				     (*type)->reads_script ? "#!/bin/sh\n" : "rule,week", jobs,
				     count);
	show_in_view(view_advise.with_value, style, "snakemake", jobs, count);
	show_in_view(view_advise.with_value, style, "nextflow", jobs, count);
	style.format = &format_html;
	for (const struct view_type *const *type = views; *type; type++)
		if (((*type)->is_prose || (*type)->accepts & ACCEPTS_COLUMNS) &&
		    (count || (*type)->jobs != JOBS_EARLIER))
			show_in_view(*type, style, "week", jobs, count);
	style.format = &format_html_mail;
	show_in_view(&view_report, style, NULL, jobs, count);
	show_in_view(&view_summary, style, NULL, jobs, count);
	style.format = format_named("csv");
	show_in_view(&view_steps, style, NULL, jobs, count);
	style.format = format_named("json");
	show_in_view(&view_summary, style, NULL, jobs, count);
	style.columns = every_column();
	show_in_view(&view_table, style, NULL, jobs, count);
}
