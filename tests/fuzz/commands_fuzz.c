/*
 * jeff-mail, --check, --watch and the environment. The input has lines of NAME=VALUE; then one of
 * the commands below, or else jeff-mail's arguments, one on each line; then the parts of a site.
 */
#include <getopt.h>
#include <unistd.h>

#include "base/scan.h"
#include "cli/check.h"
#include "cli/command_line.h"
#include "cli/mail_program.h"
#include "site.h"

enum { VARIABLE_LIMIT = 16 };

static const char *const commands[] = {
	"--check",	 "--watch=600 4",    "--watch=600 -o+CPUEff 4,5,6",
	"--wait=30 4,6", "--patch job.sh 1", "4"};

/* The C library's own, such as TZ, are not jeff's to parse. */
static bool sets_variable(const char *line)
{
	return line && (starts_with(line, "SLURM_") || starts_with(line, "SBATCH_") ||
			starts_with(line, "JEFF_CONF=") || starts_with(line, "COLUMNS="));
}

static void try_check(struct options *options, struct output *output)
{
	struct error error = {0};
	struct site site;

	REQUIRE((site_open(&site, &options->sources, -1, &error) &&
		 check_site(&site, &options->selection, output, &error)) ||
		*error.text);
	check_output(&output->text, &view_report, &format_text);
	site_free(&site);
}

static void try_jeff(const char *command)
{
	struct words words = {0};
	struct options options;
	struct output output;
	struct error error;

	words_add(&words, "jeff");
	words_split(&words, command, " ");
	REQUIRE(options_parse(&options, (int)words.count, words.items, &error));
	output_open(&output, COLOUR_NEVER);
	output.terminal = true;
	if (options.action == ACTION_CHECK)
		try_check(&options, &output);
	else
		site_show(&options, &output);
	output_free(&output);
	options_free(&options);
	words_free(&words);
}

/* Without --print it would fork, and write to the system's log. */
static void try_mail_program(char *arguments)
{
	struct words words = {0};
	struct buffer out = {0};
	struct error error = {0};

	words_split(&words, "jeff-mail --print", " ");
	for (const char *word; (word = strsep(&arguments, "\n"));)
		words_add(&words, word);
	optind = 0;
	if (mail_program_run((int)words.count, words.items, -1, &out, &error))
		REQUIRE(out.length);
	else
		REQUIRE(error.status != STATUS_DONE && *error.text);
	if (out.length && !starts_with(buffer_text(&out), "Usage: "))
		check_mail_message(buffer_text(&out), true);
	buffer_free(&out);
	words_free(&words);
}

void fuzz(char *text, size_t length)
{
	static char zone[] = "TZ=CET-1CEST,M3.5.0,M10.5.0/3";
	char **const real = environ;
	char *variables[VARIABLE_LIMIT + 1] = {zone};
	size_t command = 0;

	(void)length;
	site_begin(text);
	for (size_t i = 1; i < VARIABLE_LIMIT && sets_variable(text); i++)
		variables[i] = strsep(&text, "\n");
	while (text && command < COUNT_OF(commands) && strcmp(text, commands[command]) != 0)
		command++;
	environ = variables;
	if (command < COUNT_OF(commands))
		try_jeff(commands[command]);
	else
		try_mail_program(text);
	environ = real;
	site_end();
}
