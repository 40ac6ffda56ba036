#include "cli/option_table.h"

#include <stdlib.h>

#include "view/views.h"

static void add_entries(struct option_table *table, const struct option_entry *entries,
			size_t count)
{
	for (size_t i = 0; i < count; i++)
		*LIST_ADD(table) = entries[i];
}

static void add_selection_options(struct option_table *table, struct options *options)
{
	struct words *const lists = options->selection.lists;
	struct selection_terms *const terms = &options->selection.terms;
	const struct option_entry entries[] = {
		{.help = "Choosing jobs"},
		{"jobs", 'j', "LIST", "these jobs", .list = &options->jobs},
		{"user", 'u', "LIST", "of these users (default: you); names may be globs",
		 .parse = parse_names, .list = &lists[LIST_USERS]},
		{"allusers", 'a', NULL, "of every user", .flag = &options->all_users},
		{"account", 'A', "LIST", "charged to these accounts", .parse = parse_names,
		 .list = &lists[LIST_ACCOUNTS]},
		{"accounts", 0, "LIST", NULL, .parse = parse_names, .list = &lists[LIST_ACCOUNTS]},
		{"sub-accounts", 0, NULL, "or to any account below those",
		 .flag = &options->sub_accounts},
		{"partition", 'r', "LIST", "in these partitions", .parse = parse_names,
		 .list = &lists[LIST_PARTITIONS]},
		{"qos", 'q', "LIST", "with these qualities of service", .parse = parse_names,
		 .list = &lists[LIST_QOS]},
		{"name", 0, "LIST", "with these names", .parse = parse_names,
		 .list = &lists[LIST_NAMES]},
		{"workdir", 0, "DIR", "submitted in this directory or below it",
		 .parse = parse_directory, .list = &lists[LIST_DIRECTORIES]},
		{"nodelist", 'N', "LIST", "that ran on any of these nodes", .parse = parse_names,
		 .list = &lists[LIST_NODES]},
		{"state", 's', "LIST", "in these states", .parse = parse_states,
		 .bits = &options->wanted_states},
		{"not-state", 0, "LIST", "in any other state", .parse = parse_states,
		 .bits = &terms->unwanted_states},
		{"since", 'S', "TIME", "that ended from then on (default: 7d)",
		 .parse = parse_moment, .number = &terms->since},
		{"starttime", 0, "TIME", NULL, .parse = parse_moment, .number = &terms->since},
		{"until", 'E', "TIME", "that ended before then", .parse = parse_moment,
		 .number = &terms->until},
		{"endtime", 0, "TIME", NULL, .parse = parse_moment, .number = &terms->until},
		{"clusters", 'M', "LIST", "on these clusters", .parse = parse_clusters,
		 .list = &lists[LIST_CLUSTERS]},
		{"allclusters", 'L', NULL, "on every cluster", .bits = &terms->flags,
		 .bit = SELECT_ALL_CLUSTERS},
		{"duplicates", 'D', NULL, "every run of a requeued job, and reused ids",
		 .bits = &terms->flags, .bit = SELECT_EVERY_RUN},
		{"allocations", 'X', NULL, NULL, .flag = &options->allocations},
		{"filter", 0, "TESTS", "jobs that pass, as in 'CPUEff<20,AllocMem>=64G'",
		 .list = &options->style.filter},
		{"where", 0, "TESTS", "rows that pass, such as groups or steps",
		 .needs = ACCEPTS_WHERE, .list = &options->style.where},
		{"sort", 0, "[-]COLUMN,...", "in this order; '-' for the largest first",
		 .needs = ACCEPTS_SORT, .text = &options->style.sort},
		{"limit", 0, "N", "at most N rows", .needs = ACCEPTS_WHERE, .parse = parse_limit},
		{"slurm-format", 0, "PATTERN", "how output files are named, as for sbatch -o",
		 .text = &options->file_pattern},
	};

	add_entries(table, entries, COUNT_OF(entries));
}

static void add_view_options(struct option_table *table, struct options *options)
{
	const struct option_entry introduced[] = {
		{"node-memory", 0, "SIZE", "in a summary, tasks per node of this size",
		 .needs = ACCEPTS_WHAT_IF, .parse = parse_node_memory},
		{"slack", 0, "PERCENT", "in a summary, let tasks exceed their request",
		 .needs = ACCEPTS_WHAT_IF, .parse = parse_slack},
		{"mail-dir", 0, "DIR", "with --digest, write last month's letters there",
		 .needs = ACCEPTS_MAIL_DIRECTORY, .text = &options->for_view.mail_directory},
		{"failed", 0, NULL, "with --advise, tasks killed for memory or time",
		 .needs = ACCEPTS_FAILED, .flag = &options->for_view.failed_only},
		{"same-input", 0, NULL, "advise for exactly this again, without past runs",
		 .needs = ACCEPTS_SAME_INPUT, .flag = &options->for_view.same_input},
		{"debug", 'd', NULL, "first print seff's two lines of raw data",
		 .needs = ACCEPTS_DEBUG, .flag = &options->for_view.debug},
	};
	static const struct option_entry for_any_view[] = {
		{"wait", 0, "[SECONDS]", "first wait for the job to end", .parse = parse_wait},
		{"watch", 0, "[SECONDS]", "refresh until the job ends (default: every 10)",
		 .parse = parse_watch},
	};

	*LIST_ADD(table) = (struct option_entry){.help = "Views"};
	for (const struct view_type *const *listed = views; *listed; listed++) {
		const struct view_type *const view = *listed;

		if (view->option)
			*LIST_ADD(table) = (struct option_entry){
				view->option, view->letter,	     view->value,
				view->help,   .parse = parse_action, .view = view};
		for (size_t i = 0; i < COUNT_OF(introduced); i++)
			if (introduced[i].needs & view->introduces)
				*LIST_ADD(table) = introduced[i];
	}
	add_entries(table, for_any_view, COUNT_OF(for_any_view));
}

static void add_format_options(struct option_table *table, struct options *options)
{
	const struct option_entry before[] = {
		{.help = "Formats"},
		{"format", 'o', "[+]LIST", "these columns; '+' appends, NAME%20 sets a width",
		 .needs = ACCEPTS_COLUMNS, .list = &options->style.columns},
		{"helpformat", 0, NULL, "list the columns", .parse = parse_action,
		 .action = ACTION_HELP_FORMAT},
	};
	const struct option_entry after[] = {
		{"noheader", 'n', NULL, "no header and no totals",
		 .flag = &options->style.no_header},
		{"color", 0, "[WHEN]", "auto, always or never", .parse = parse_colour},
	};

	add_entries(table, before, COUNT_OF(before));
	for (const struct format *format = formats; format->option; format++) {
		*LIST_ADD(table) = (struct option_entry){
			format->option, format->letter,	       NULL,
			format->help,	.parse = parse_format, .format = format};
		if (format->alias)
			*LIST_ADD(table) =
				(struct option_entry){format->alias, format->alias_letter,
						      .parse = parse_format, .format = format};
		if (format->takes_delimiter)
			*LIST_ADD(table) = (struct option_entry){"delimiter", 0, "TEXT",
								 "joined by this instead",
								 .parse = parse_delimiter};
	}
	add_entries(table, after, COUNT_OF(after));
}

static void add_source_options(struct option_table *table, struct source_options *sources)
{
	const struct option_entry entries[] = {
		{.help = "Sources"},
		{"from-sacct", 0, "FILE", "read saved sacct or seff output; '-' for stdin",
		 .text = &sources->paste.path},
		{"sacct-format", 0, "LIST", "its columns, if it has no header",
		 .text = &sources->paste.format},
		{"config", 0, "FILE", "use this file in place of the site's",
		 .text = &sources->config},
		{"source", 0, "WHICH", "auto, db or sacct", .parse = parse_source},
		{"check", 0, NULL, "check the site's set-up, and print its GRANTs",
		 .parse = parse_action, .action = ACTION_CHECK},
		{"help", 'h', NULL, "print this help", .parse = parse_action,
		 .action = ACTION_HELP},
		{"version", 'v', NULL, "print the version", .parse = parse_action,
		 .action = ACTION_VERSION},
	};

	add_entries(table, entries, COUNT_OF(entries));
}

struct option_table option_table_for(struct options *options)
{
	struct option_table table = {0};

	add_selection_options(&table, options);
	add_view_options(&table, options);
	add_format_options(&table, options);
	add_source_options(&table, &options->sources);
	return table;
}

bool option_value_is_optional(const struct option_entry *entry)
{
	return entry->value && entry->value[strlen(entry->value) - 1] == ']';
}

static const char introduction[] =
	"Usage: jeff [OPTION]... [JOB]...\n"
	"Say how well Slurm jobs used what they asked for, and what to ask for next time.\n"
	"\n"
	"  jeff                        your jobs of the last week\n"
	"  jeff 123                    a job or array: why it ended, and what to ask for\n"
	"  jeff last                   the same for your job that ended last\n"
	"  jeff --advise 123           only the options for sbatch\n"
	"  jeff --patch job.sh         what to change in a script, from its past runs\n"
	"  jeff --watch 123            a running job, until it ends\n"
	"  jeff -a -S 30d --by user    who wasted the most in 30 days\n"
	"\n"
	"A JOB is 123, 123_4, 123_[1-9], 123+1, 123.batch, a list of those, a file such\n"
	"as slurm-123.out, a directory of such files, or - for ids on standard input.\n";

void option_table_add_help(struct buffer *out)
{
	enum { HELP_COLUMN = 30 };
	struct options unused;
	const struct option_table table = option_table_for(&unused);

	buffer_add(out, introduction);
	for (const struct option_entry *entry = table.items; entry < table.items + table.count;
	     entry++) {
		const size_t start = out->length;
		if (!entry->name)
			buffer_printf(out, "\n%s:\n", entry->help);
		if (!entry->name || !entry->help)
			continue;
		buffer_printf(out, entry->letter ? "  -%c, --%s" : "  %c   --%s",
			      entry->letter ? entry->letter : ' ', entry->name);
		if (entry->value)
			buffer_printf(out, option_value_is_optional(entry) ? "[=%s" : "=%s",
				      entry->value + option_value_is_optional(entry));
		buffer_printf(out, "%*s%s\n", HELP_COLUMN - (int)(out->length - start), "",
			      entry->help);
	}
	buffer_add(out, "\nSee 'man jeff' for the columns, the findings and the exit statuses.\n");
	free(table.items);
}
