#include "cli/options.h"

#include <getopt.h>
#include <stdlib.h>

#include "cli/option_values.h"

/* getopt's value for an option with no letter is this plus its place in the table. */
enum { LONG_ONLY = 256 };

/* An entry with no name is a heading, and one with no help is another spelling of the one before.
 */
static const struct option_entry {
	const char *name;
	char letter;
	/* Null for none, and in brackets if it may be left out. */
	const char *value;
	option_taker *take;
	int which;
	const char *help;
} entries[] = {
	{.help = "Choosing jobs"},
	{"jobs", 'j', "LIST", take_jobs, 0, "these jobs"},
	{"user", 'u', "LIST", take_names, LIST_USERS,
	 "of these users (default: you); names may be globs"},
	{"allusers", 'a', NULL, take_all_users, 0, "of every user"},
	{"account", 'A', "LIST", take_names, LIST_ACCOUNTS, "charged to these accounts"},
	{"accounts", 0, "LIST", take_names, LIST_ACCOUNTS, NULL},
	{"partition", 'r', "LIST", take_names, LIST_PARTITIONS, "in these partitions"},
	{"qos", 'q', "LIST", take_names, LIST_QOS, "with these qualities of service"},
	{"name", 0, "LIST", take_names, LIST_NAMES, "with these names"},
	{"nodelist", 'N', "LIST", take_nodes, 0, "that ran on any of these nodes"},
	{"state", 's', "LIST", take_states, true, "in these states"},
	{"not-state", 0, "LIST", take_states, false, "in any other state"},
	{"since", 'S', "TIME", take_moment, false, "that ended from then on (default: 7d)"},
	{"starttime", 0, "TIME", take_moment, false, NULL},
	{"until", 'E', "TIME", take_moment, true, "that ended before then"},
	{"endtime", 0, "TIME", take_moment, true, NULL},
	{"clusters", 'M', "LIST", take_names, LIST_CLUSTERS, "on these clusters"},
	{"allclusters", 'L', NULL, take_flag, SELECT_ALL_CLUSTERS, "on every cluster"},
	{"duplicates", 'D', NULL, take_flag, SELECT_EVERY_RUN,
	 "every run of a requeued job, and reused ids"},
	{"where", 0, "TESTS", take_where, 0, "rows that pass, as in 'CPUEff<20,AllocMem>=64G'"},
	{"sort", 0, "[-]COLUMN", take_sort, 0, "in this order; '-' for the largest first"},
	{"limit", 0, "N", take_limit, 0, "at most N rows"},
	{"slurm-format", 0, "PATTERN", take_file_pattern, 0,
	 "how output files are named, as for sbatch -o"},
	{.help = "Views"},
	{"table", 't', NULL, take_action, ACTION_TABLE, "a row for each job"},
	{"steps", 0, NULL, take_action, ACTION_STEPS, "a row for each step"},
	{"per-node", 0, NULL, take_action, ACTION_NODES, "a row for each node"},
	{"by", 0, "KEYS", take_action, ACTION_GROUPS,
	 "a row for each user, account, rule, month, ..."},
	{"summary", 0, NULL, take_action, ACTION_SUMMARY, "many jobs as one, with histograms"},
	{"node-memory", 0, "SIZE", take_node_memory, 0,
	 "in a summary, tasks per node of this size"},
	{"slack", 0, "PERCENT", take_slack, 0, "in a summary, let tasks exceed their request"},
	{"history", 0, NULL, take_action, ACTION_HISTORY,
	 "the job beside earlier ones of the same rule"},
	{"explain", 0, NULL, take_action, ACTION_EXPLAIN, "a reply for a ticket, in Markdown"},
	{"advise", 0, NULL, take_action, ACTION_ADVISE, "only the sbatch options for next time"},
	{"patch", 0, "SCRIPT", take_action, ACTION_PATCH,
	 "the same advice as a diff of the script"},
	{"seff", 0, NULL, take_action, ACTION_SEFF, "exactly what seff prints"},
	{"debug", 'd', NULL, take_debug, 0, "first print seff's two lines of raw data"},
	{"wait", 0, "[SECONDS]", take_wait, 0, "first wait for the job to end"},
	{"watch", 0, "[SECONDS]", take_watch, 0, "refresh until the job ends (default: every 10)"},
	{.help = "Formats"},
	{"format", 'o', "[+]LIST", take_columns, 0,
	 "these columns; '+' appends, NAME%20 sets a width"},
	{"helpformat", 0, NULL, take_action, ACTION_HELP_FORMAT, "list the columns"},
	{"parsable", 'p', NULL, take_format, FORMAT_PARSABLE,
	 "fields joined by '|'; -P is the same"},
	{"parsable2", 'P', NULL, take_format, FORMAT_PARSABLE, NULL},
	{"delimiter", 0, "TEXT", take_delimiter, 0, "joined by this instead"},
	{"csv", 0, NULL, take_format, FORMAT_CSV, "comma-separated values"},
	{"json", 0, NULL, take_format, FORMAT_JSON, "one JSON object on each line"},
	{"noheader", 'n', NULL, take_no_header, 0, "no header and no totals"},
	{"color", 0, "[WHEN]", take_colour, 0, "auto, always or never"},
	{.help = "Sources"},
	{"from-sacct", 0, "FILE", take_paste, 0,
	 "read saved or pasted sacct output; '-' for stdin"},
	{"sacct-format", 0, "LIST", take_paste_format, 0, "its columns, if it has no header"},
	{"config", 0, "FILE", take_config, 0, "use this file in place of the site's"},
	{"source", 0, "WHICH", take_source, 0, "auto, db or sacct"},
	{"check", 0, NULL, take_action, ACTION_CHECK,
	 "check the site's set-up, and print its GRANTs"},
	{"help", 'h', NULL, take_action, ACTION_HELP, "print this help"},
	{"version", 'v', NULL, take_action, ACTION_VERSION, "print the version"},
};

static bool is_optional(const struct option_entry *entry)
{
	return entry->value && entry->value[strlen(entry->value) - 1] == ']';
}

void options_add_help(struct buffer *out)
{
	enum { HELP_COLUMN = 30 };

	buffer_add(
		out,
		"Usage: jeff [OPTION]... [JOB]...\n"
		"Say how well Slurm jobs used what they asked for, and what to ask for next "
		"time.\n\n"
		"A JOB is 123, 123_4, 123_[1-9], 123+1, 123.batch, a list of those, a file such "
		"as\n"
		"slurm-123.out, a directory of such files, or - to read ids from standard input.\n"
		"With none, jeff lists your jobs of the last week.\n");
	for (const struct option_entry *entry = entries; entry < entries + COUNT_OF(entries);
	     entry++) {
		const size_t start = out->length;
		if (!entry->name)
			buffer_printf(out, "\n%s:\n", entry->help);
		if (!entry->name || !entry->help)
			continue;
		buffer_printf(out, entry->letter ? "  -%c, --%s" : "  %c   --%s",
			      entry->letter ? entry->letter : ' ', entry->name);
		if (entry->value)
			buffer_printf(out, is_optional(entry) ? "[=%s" : "=%s",
				      entry->value + is_optional(entry));
		buffer_printf(out, "%*s%s\n", HELP_COLUMN - (int)(out->length - start), "",
			      entry->help);
	}
	buffer_add(out, "\nSee 'man jeff' for the columns, the findings and the exit statuses.\n");
}

static void describe_for_getopt(struct option *long_options, struct buffer *letters)
{
	for (size_t i = 0; i < COUNT_OF(entries); i++) {
		const struct option_entry *const entry = &entries[i];
		const int argument = !entry->value	  ? no_argument
				     : is_optional(entry) ? optional_argument
							  : required_argument;
		if (entry->name)
			*long_options++ =
				(struct option){entry->name, argument, NULL,
						entry->letter ? entry->letter : LONG_ONLY + (int)i};
		if (entry->letter)
			buffer_add_bytes(letters, (const char[]){entry->letter, ':'},
					 entry->value ? 2 : 1);
	}
}

static const struct option_entry *entry_of(int code)
{
	for (size_t i = 0; i < COUNT_OF(entries); i++)
		if (entries[i].name &&
		    code == (entries[i].letter ? entries[i].letter : LONG_ONLY + (int)i))
			return &entries[i];
	return NULL;
}

static bool take_option(struct options *options, int code, const char *argument,
			struct error *error)
{
	const struct option_entry *const entry =
		entry_of(code == ':' || code == '?' ? optopt : code);

	/* seff accepts -f and ignores it. */
	if (code == 'f' && options->as_seff)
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
	return entry->take(&(struct given){options, entry->name, optarg, entry->which, error});
}

static bool check_combination(const struct options *options, struct error *error)
{
	const enum action action = options->action;
	const struct style *const style = &options->style;
	const bool has_rows = action == ACTION_DEFAULT || action == ACTION_TABLE ||
			      action == ACTION_STEPS || action == ACTION_GROUPS ||
			      action == ACTION_HISTORY || action == ACTION_NODES;
	const bool picks_rows = style->where.count || style->sort || style->limit != SIZE_MAX;

	if (options->wants_rows && !has_rows)
		return fail_usage(error, "this view has no columns or formats; for rows, use "
					 "--table, --steps or --by");
	if ((picks_rows && !has_rows && action != ACTION_SUMMARY && action != ACTION_EXPLAIN) ||
	    (style->sort && action == ACTION_SUMMARY))
		return fail_usage(
			error,
			"this view has no rows for --where, --sort or --limit to choose among");
	if (options->paste.format && !options->paste.path)
		return fail_usage(
			error,
			"--sacct-format describes the text of --from-sacct, which is missing");
	if (options->paste.path && (known(options->wait) || known(options->watch)))
		return fail_usage(
			error, "saved text does not change, so --from-sacct cannot wait or watch");
	if (known(options->wait) && known(options->watch))
		return fail_usage(error, "choose one of --wait and --watch");
	if (!options->jobs.count && known(options->wait))
		return fail_usage(error, "--wait needs a job id");
	if (!options->jobs.count && !options->paste.path &&
	    (action == ACTION_HISTORY || action == ACTION_ADVISE || action == ACTION_PATCH))
		return fail_usage(error, "this view needs a job id");
	return true;
}

bool options_parse(struct options *options, int argc, char *const *argv, struct error *error)
{
	struct option long_options[COUNT_OF(entries) + 1] = {0};
	struct buffer letters = {0};
	bool valid = true;

	*options = (struct options){.style = {.limit = SIZE_MAX, .what_if = {UNKNOWN, 1}},
				    .wait = UNKNOWN,
				    .watch = UNKNOWN};
	selection_init(&options->selection);
	options->as_seff = argc > 0 && strcmp(basename(argv[0]), "seff") == 0;
	options->action = options->as_seff ? ACTION_SEFF : ACTION_DEFAULT;
	buffer_add(&letters, ":f:");
	describe_for_getopt(long_options, &letters);
	optind = 0;
	for (int code;
	     valid && argc > 0 &&
	     (code = getopt_long(argc, argv, buffer_text(&letters), long_options, NULL)) != -1;)
		valid = take_option(options, code, argv[optind - 1], error);
	buffer_free(&letters);
	for (int i = optind; valid && i < argc; i++)
		words_add(&options->jobs, argv[i]);
	if (options->wanted_states)
		options->selection.terms.unwanted_states |= ~options->wanted_states;
	/* A delimiter implies the format that uses it, unless it may be the delimiter of a paste.
	 */
	if (options->style.delimiter && options->style.format == FORMAT_TABLE &&
	    !options->paste.path) {
		options->style.format = FORMAT_PARSABLE;
		options->wants_rows = true;
	}
	return valid && (options->action >= ACTION_HELP || check_combination(options, error));
}

void options_free(struct options *options)
{
	selection_free(&options->selection);
	words_free(&options->jobs);
	words_free(&options->style.columns);
	words_free(&options->style.where);
}
