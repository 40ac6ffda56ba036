#include "site.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/scan.h"
#include "cli/command_line.h"
#include "cli/show_jobs.h"

#define JOBS_PATH "the site's jobs"

enum { PART_LIMIT = 32 };

static struct part {
	/* What follows the dollar sign. */
	char outcome;
	const char *words;
	const char *text;
} parts[PART_LIMIT];

static size_t part_count;
static bool is_open;
/* What sacct last printed. */
static int records = -1;
static const char *submit_options;

/* The linker's --wrap puts these in place of the C library's, and of jeff's own. */
int open_any_file(const char *path, int flags, ...) __asm__("__wrap_open");
bool answer(struct child *child, const struct words *arguments) __asm__("__wrap_child_start");
bool answer_whatever_the_input(struct child *child, const struct words *arguments) __asm__(
	"__wrap_child_start_with_input") __attribute__((alias("__wrap_child_start")));
void collect_nothing(void) __asm__("__wrap_child_collect");

void site_begin(char *text)
{
	is_open = true;
	submit_options = "";
	for (part_count = 0; part_count < PART_LIMIT && (text = strstr(text, "\n$"));) {
		char *const end = strchr(text + 1, '\n');

		if (!end)
			break;
		const char *const mark = text + strlen("\n$");

		parts[part_count++] = (struct part){*mark, mark + strspn(mark, "!~ "), end + 1};
		*text = *end = '\0';
		text = end + 1;
	}
}

void site_end(void)
{
	is_open = false;
}

void site_submit_with(const char *sbatch_options)
{
	submit_options = sbatch_options;
}

static const struct part *present_form_of(const struct part *part)
{
	size_t changes = (size_t)(clock_steady() / (10 * MINUTE));

	for (const struct part *later = part + 1; changes && later < parts + part_count; later++) {
		if (strcmp(later->words, part->words) == 0) {
			part = later;
			changes--;
		}
	}
	return part;
}

static const struct part *part_for(const char *name)
{
	for (size_t i = 0; i < part_count; i++)
		if (*parts[i].words && strstr(name, parts[i].words))
			return present_form_of(&parts[i]);
	return NULL;
}

/* As sacct prints them. Those that have ended ran for an hour, up to FUZZ_NOW less 25 minutes. */
static int open_jobs(void)
{
#define ENDED "|2027-01-02T10:00:00|2027-01-02T11:00:00|01:00:00|"
#define RUNNING "|RUNNING|2027-01-02T10:25:00|Unknown|01:00:00|00:00:00|"
#define SMALL "|1|4|n01|cpu=4,mem=8G,node=1"
#define LARGE "|2|8|n[01-02]|cpu=8,mem=16G,node=2,gres/gpu=2"
	static const struct {
		const char *job;
		const char *limit;
		const char *steps;
	} jobs[] = {
		{"1|1|COMPLETED" ENDED "01:00:00|" SMALL "|", "1-00:00:00",
		 "1.batch|1.batch|COMPLETED" ENDED "01:00:00|1G" SMALL "|1|\n"},
		{"2|2|TIMEOUT" ENDED "03:50:00|" SMALL "|", "01:00:00",
		 "2.batch|2.batch|CANCELLED" ENDED "03:50:00|1G" SMALL "|1|\n"},
		{"3|3|OUT_OF_MEMORY" ENDED "07:00:00|" LARGE "|", "02:00:00",
		 "3.0|3.0|OUT_OF_MEMORY" ENDED "07:00:00|8G" LARGE "|2|gres/gpuutil=0\n"},
		{"4|4" RUNNING LARGE "|", "02:00:00",
		 "4.batch|4.batch" RUNNING SMALL "|1|\n4.0|4.0" RUNNING LARGE "|2|\n"},
		{"5|5|PENDING|Unknown|Unknown|00:00:00|00:00:00||1|4|None assigned||", "02:00:00",
		 ""},
		{"6_1|7|FAILED" ENDED "00:10:00|" SMALL "|", "02:00:00",
		 "6_1.batch|7.batch|FAILED" ENDED "00:10:00|2G" SMALL "|1|\n"},
		{"6_2|6|COMPLETED" ENDED "00:50:00|" SMALL "|", "02:00:00",
		 "6_2.batch|6.batch|COMPLETED" ENDED "00:50:00|3G" SMALL "|1|\n"},
		{"8|8|RUNNING|2026-12-01T00:00:00|Unknown|32-11:25:00|00:00:00|" SMALL "|",
		 "01:00:00", ""},
	};
	struct buffer text = {0};

	buffer_add(&text,
		   "JobID|JobIDRaw|State|Start|End|Elapsed|TotalCPU|MaxRSS|NNodes|NCPUS|NodeList|"
		   "AllocTRES|NTasks|TRESUsageInTot|Timelimit|ReqCPUS|UID|User|JobName|Cluster|"
		   "Account|"
		   "Partition|QOS|SubmitLine\n");
	for (size_t i = 0; i < COUNT_OF(jobs); i++) {
		buffer_printf(&text,
			      "%s||%s|%d|%u|user1|job%zu|alpha|lab|main|normal|sbatch %s job.sh\n",
			      jobs[i].job, jobs[i].limit, strstr(jobs[i].job, LARGE) ? 6 : 4,
			      getuid(), i < 5 ? i + 1 : 6, submit_options);
		for (const char *at = jobs[i].steps; *at; at++)
			buffer_add(&text, *at == '\n' ? "||||||||||\n" : (const char[]){*at, '\0'});
	}
	const int descriptor = open_bytes(text.bytes, text.length);

	buffer_free(&text);
	return descriptor;
}

int open_any_file(const char *path, int flags, ...)
{
	if ((flags & O_TMPFILE) == O_TMPFILE)
		return open_bytes("", 0);
	if (!is_open)
		return open_input();
	if (strcmp(path, JOBS_PATH) == 0)
		return open_jobs();
	/* One text for every process would make each its own parent. */
	const struct part *const part = starts_with(path, "/proc/") ? NULL : part_for(path);

	errno = ENOENT;
	return part ? open_bytes(part->text, strlen(part->text)) : -1;
}

static void add_cell(struct buffer *out, const struct words *cells, const char *column)
{
	for (size_t i = 0; i < cells->count; i++) {
		const char *at = cells->items[i];

		if (scan_word(&at, column) && scan_char(&at, '=')) {
			for (; *at; at++)
				buffer_add_char(out, (char)(*at == '\r' ? '\n' : *at));
			return;
		}
	}
}

/* jeff ends sacct's arguments with a random delimiter and the columns, and reads as they come. */
static int open_records(const struct words *arguments, const char *text)
{
	const char *const delimiter = strchr(arguments->items[arguments->count - 3], '=') + 1;
	struct words asked = {0};
	struct words lines = {0};
	struct buffer out = {0};

	words_split(&asked, arguments->items[arguments->count - 1], ",");
	words_split(&lines, text, "\n");
	for (size_t line = 0; line < lines.count; line++) {
		struct words cells = {0};

		words_split(&cells, lines.items[line], "|");
		for (size_t i = 0; i < asked.count; i++) {
			add_cell(&out, &cells, asked.items[i]);
			buffer_add(&out, i + 1 < asked.count ? delimiter : "\n");
		}
		words_free(&cells);
	}
	close(records);
	records = open_bytes(buffer_text(&out), out.length);
	buffer_free(&out);
	words_free(&lines);
	words_free(&asked);
	return records;
}

bool answer(struct child *child, const struct words *arguments)
{
	struct buffer command = {0};

	REQUIRE(is_open);
	words_join(arguments, " ", &command);
	const struct part *const part = part_for(buffer_text(&command));
	const bool gives_records = starts_with(command.bytes, "sacct -P");

	buffer_free(&command);
	*child = (struct child){.not_installed = !part,
				.timed_out = part && part->outcome == '~',
				.succeeded = part && part->outcome == ' '};
	if (!part)
		buffer_add(&child->message, "cannot run it");
	else if (part->outcome == '!')
		buffer_add(&child->message, part->text);
	else
		buffer_printf(&child->output, "%s\n", part->text);
	if (part && gives_records)
		child->output_pipe =
			open_records(arguments, part->outcome == '!' ? "" : part->text);
	return part != NULL;
}

void collect_nothing(void)
{
}

bool site_show(struct options *options, struct output *output)
{
	static const struct paste_options jobs = {.path = JOBS_PATH, .reread = true};
	struct missing_columns missing = {0};
	struct error error = {0};
	struct site site;

	output->held = true;
	bool shown = site_open(&site, &options->sources, -1, &error);

	/* In none of the three cases is a database tried, whatever jeff.conf says. */
	if (!options->sources.paste.path && options->sources.source != SOURCE_SACCT) {
		site.origin = FROM_SACCT;
		site.chosen = paste_open(&jobs, &missing, &error);
		REQUIRE(site.chosen);
	}
	shown = shown && show_jobs(options, &site, output, &error);
	REQUIRE(shown || error.status != STATUS_DONE);
	/* A delimiter is printed as it was given, whatever it holds. */
	if (shown && !options->style.delimiter)
		check_output(&output->text, options->view, options->style.format);
	site_free(&site);
	buffer_free(&missing.problem);
	buffer_free(&missing.command);
	return shown;
}

struct buffer site_run(const char *arguments)
{
	struct output output = {0};
	struct words words = {0};
	struct buffer text = {0};
	struct options options;
	struct error error;

	words_add(&words, "jeff");
	words_split(&words, arguments, " ");
	REQUIRE(options_parse(&options, (int)words.count, words.items, &error));
	site_show(&options, &output);
	buffer_add(&text, buffer_text(&output.text));
	output_free(&output);
	options_free(&options);
	words_free(&words);
	return text;
}

void site_try(const char *arguments)
{
	struct buffer text = site_run(arguments);

	buffer_free(&text);
}
