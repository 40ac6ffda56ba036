/* A command line, with a word on each line, and then the parts of a site. "$ stdin" is one. */
#include <fcntl.h>
#include <unistd.h>

#include "cli/command_line.h"
#include "site.h"

static void replace_standard_input(void)
{
	const int part = open("stdin", O_RDONLY | O_CLOEXEC);
	const int descriptor = part >= 0 ? part : open_bytes("", 0);

	REQUIRE(dup2(descriptor, STDIN_FILENO) == STDIN_FILENO);
	if (descriptor != STDIN_FILENO)
		close(descriptor);
}

/* Those would connect to a database, write files, or never end. */
static bool is_harmless(const struct options *options)
{
	return options->action == ACTION_SHOW && !options->for_view.mail_directory &&
	       !known(options->watch) && unknown_or_at_most(options->wait, MINUTE);
}

void fuzz(char *text, size_t length)
{
	struct output output = {.terminal = length % 2, .width = length % 2 ? length % 200 : 0};
	struct words words = {0};
	struct options options;
	struct error error = {0};

	site_begin(text);
	replace_standard_input();
	words_add(&words, "jeff");
	for (const char *word; (word = strsep(&text, "\n"));)
		words_add(&words, word);
	if (!options_parse(&options, (int)words.count, words.items, &error))
		REQUIRE(*error.text);
	else if (is_harmless(&options))
		site_show(&options, &output);
	output_free(&output);
	options_free(&options);
	words_free(&words);
	site_end();
}
