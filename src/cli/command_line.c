#include "cli/command_line.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli/option_table.h"
#include "output/rows/json.h"
#include "view/views.h"

/* getopt's value for an option with no letter is this plus its place in the table. */
enum { LONG_ONLY = 256 };

static int code_of(const struct option_table *table, size_t i)
{
	return table->items[i].letter ? table->items[i].letter : LONG_ONLY + (int)i;
}

static void describe_for_getopt(const struct option_table *table, struct option *long_options,
				struct buffer *letters)
{
	for (size_t i = 0; i < table->count; i++) {
		const struct option_entry *const entry = &table->items[i];
		const int argument = !entry->value		       ? no_argument
				     : option_value_is_optional(entry) ? optional_argument
								       : required_argument;

		if (entry->name)
			*long_options++ =
				(struct option){entry->name, argument, NULL, code_of(table, i)};
		if (entry->letter)
			buffer_add_bytes(letters, (const char[]){entry->letter, ':'},
					 entry->value ? 2 : 1);
	}
}

static const struct option_entry *entry_of(const struct option_table *table, int code)
{
	for (size_t i = 0; i < table->count; i++)
		if (table->items[i].name && code == code_of(table, i))
			return &table->items[i];
	return NULL;
}

static bool store(const struct option_entry *entry, const char *value, struct options *options,
		  struct error *error)
{
	options->wanted |= entry->needs;
	if (entry->parse)
		return entry->parse(entry, value, options, error);
	if (entry->flag)
		*entry->flag = true;
	else if (entry->text)
		*entry->text = value;
	else if (entry->list)
		words_add(entry->list, value);
	else
		*entry->bits |= entry->bit;
	return true;
}

static bool take_option(const struct option_table *table, struct options *options, int code,
			const char *argument, struct error *error)
{
	const struct option_entry *const entry =
		entry_of(table, code == ':' || code == '?' ? optopt : code);

	/* seff accepts -f and ignores it. */
	if (code == 'f' && options_imitate_seff(options))
		return true;
	if (code == ':' && entry)
		return fail_usage(error, "--%s needs a value: %s; see 'jeff --help'", entry->name,
				  entry->value);
	if (code == '?' && entry)
		return fail_usage(error, "--%s takes no value; see 'jeff --help'", entry->name);
	if (!entry && (code == 'f' || optopt))
		return fail_usage(error, "unknown option '-%c'; see 'jeff --help'",
				  code == 'f' ? code : optopt);
	if (!entry)
		return fail_usage(error, "unknown or ambiguous option '%.100s'; see 'jeff --help'",
				  argument);
	return store(entry, optarg, options, error);
}

static bool is_own_json(const struct view_type *view, const struct format *format)
{
	return view && view->writes_json && format->open_rows == json_open;
}

static bool refuse_for_view(const struct view_type *view, const char *reason, struct error *error)
{
	return view->option ? fail_usage(error, "--%s %s", view->option, reason)
			    : fail_usage(error, "this view %s", reason);
}

static const char *lack_of_formats(const struct view_type *view)
{
	if (view->writes_json)
		return "has no columns, and for programs it has only --json; for rows, use "
		       "--table, --steps or --by";
	return view->is_prose ? "has no columns, and no format but --html; for rows, use --table, "
				"--steps or --by"
			      : "has no columns or formats; for rows, use --table, --steps or --by";
}

bool options_suit_view(const struct options *options, const struct view_type *view,
		       struct error *error)
{
	/* A view that is only ever a default shows rows or prose, and a page can hold either. */
	const bool suits = view->open && !view->option && options->style.format &&
			   options->style.format->draws;
	const struct format *const format = suits ? NULL : options->style.format;
	const unsigned refused = options->wanted & ~view->accepts;

	if ((refused & ACCEPTS_COLUMNS) ||
	    (format && !is_own_json(view, format) &&
	     !(view->is_prose ? format->render != NULL
			      : format->open_rows && (view->accepts & ACCEPTS_COLUMNS))))
		return refuse_for_view(view, lack_of_formats(view), error);
	if (refused & (ACCEPTS_WHERE | ACCEPTS_SORT))
		return refuse_for_view(view,
				       "has no rows for --where, --sort or --limit to choose "
				       "among; --filter chooses jobs",
				       error);
	if (refused & ACCEPTS_WHAT_IF)
		return refuse_for_view(
			view,
			"has no summary for --node-memory and --slack to change; use --summary",
			error);
	if (refused & ACCEPTS_DEBUG)
		return refuse_for_view(
			view,
			"has none of seff's lines for --debug to add to; use --seff or the report",
			error);
	if (refused & ACCEPTS_SAME_INPUT)
		return refuse_for_view(view, "has no advice for --same-input to change", error);
	if (refused & ACCEPTS_MAIL_DIRECTORY)
		return fail_usage(error, "--mail-dir takes the letters of a digest; add --digest");
	if (refused & ACCEPTS_FAILED)
		return fail_usage(error,
				  "--failed goes with --advise; to list failed jobs, use --state");
	return true;
}

static bool check_combination(const struct options *options, struct error *error)
{
	static const struct view_type no_view;
	const struct paste_options *const paste = &options->sources.paste;
	const struct view_type *const view =
		options->action == ACTION_CHECK ? &no_view : options->view;

	if (view && !options_suit_view(options, view, error))
		return false;
	/* A shell variable that is empty must not turn into advice on some other job. */
	if (view && (view->jobs == JOBS_WHOLE_ARRAYS || view->jobs == JOBS_EARLIER) &&
	    !view->reads_script && !options->jobs.count && !paste->path &&
	    !options->style.filter.count && !selection_has_filters(&options->selection))
		return refuse_for_view(view, "needs a job id, 'last', or a choice such as --name",
				       error);
	if (options->style.delimiter && !paste->path && options->style.format &&
	    !options->style.format->takes_delimiter)
		return fail_usage(error, "--%s has no use for --delimiter; use --parsable",
				  options->style.format->option);
	if (options->sub_accounts && !options->selection.lists[LIST_ACCOUNTS].count)
		return fail_usage(error,
				  "--sub-accounts adds to the accounts of -A, which is missing");
	if (options->sub_accounts && paste->path)
		return fail_usage(error,
				  "sacct's text does not say which account lies below which; name "
				  "each with -A, or use a glob, in place of --sub-accounts");
	if (paste->format && !paste->path)
		return fail_usage(
			error,
			"--sacct-format describes the text of --from-sacct, which is missing");
	if (paste->path && (known(options->wait) || known(options->watch)))
		return fail_usage(
			error, "saved text does not change, so --from-sacct cannot wait or watch");
	if (known(options->watch) && options->style.format && options->style.format->add_head)
		return fail_usage(error, "--%s writes one page, so it cannot --watch; use --wait",
				  options->style.format->option);
	if (known(options->wait) && known(options->watch))
		return fail_usage(error, "choose one of --wait and --watch");
	return options->jobs.count || !known(options->wait) ||
	       fail_usage(error, "--wait needs a job id");
}

static bool read_options(struct options *options, int argc, char *const *argv, struct error *error)
{
	const struct option_table table = option_table_for(options);
	struct option *const long_options = alloc_zeroed(table.count + 1, sizeof *long_options);
	struct buffer letters = {0};
	bool valid = true;

	buffer_add(&letters, ":f:");
	describe_for_getopt(&table, long_options, &letters);
	optind = 0;
	for (int code;
	     valid && argc > 0 &&
	     (code = getopt_long(argc, argv, buffer_text(&letters), long_options, NULL)) != -1;)
		valid = take_option(&table, options, code, argv[optind - 1], error);
	for (int i = optind; valid && i < argc; i++)
		words_add(&options->jobs, argv[i]);
	buffer_free(&letters);
	free(long_options);
	free(table.items);
	return valid;
}

bool options_parse(struct options *options, int argc, char *const *argv, struct error *error)
{
	struct style *const style = &options->style;

	*options = (struct options){.style.limit = SIZE_MAX,
				    .for_view.what_if = {UNKNOWN, 1},
				    .wait = UNKNOWN,
				    .watch = UNKNOWN};
	selection_init(&options->selection);
	/* A view that imitates another program is chosen by that program's name. */
	for (const struct view_type *const *view = views; argc > 0 && *view; view++)
		if ((*view)->imitates_seff && strcmp(basename(argv[0]), (*view)->option) == 0)
			options->view = *view;
	if (!read_options(options, argc, argv, error))
		return false;
	if (options->wanted_states)
		options->selection.terms.unwanted_states |= ~options->wanted_states;
	/* A delimiter implies the format that uses it, unless it may be the delimiter of a paste.
	 */
	for (const struct format *format = formats; format->option; format++)
		if (format->takes_delimiter && style->delimiter && !style->format &&
		    !options->sources.paste.path)
			style->format = format;
	if (style->format && !style->format->render && !is_own_json(options->view, style->format))
		options->wanted |= ACCEPTS_COLUMNS;
	return options->action >= ACTION_HELP || check_combination(options, error);
}

void options_free(struct options *options)
{
	selection_free(&options->selection);
	words_free(&options->jobs);
	words_free(&options->style.columns);
	words_free(&options->style.where);
	words_free(&options->style.filter);
}
