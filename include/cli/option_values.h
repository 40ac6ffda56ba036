/* What each option does with its value. Each is false, with `error` filled, for a bad one. */
#ifndef JEFF_CLI_OPTION_VALUES_H
#define JEFF_CLI_OPTION_VALUES_H

#include "cli/options.h"

/* One option as it was given. */
struct given {
	struct options *options;
	const char *name;
	/* Null if it has none. */
	const char *value;
	/* From the option's table entry: which list, view or format it is about. */
	int which;
	struct error *error;
};

typedef bool option_taker(const struct given *given);

option_taker take_jobs, take_names, take_nodes, take_all_users, take_states, take_moment, take_flag;
option_taker take_where, take_sort, take_limit, take_file_pattern;
option_taker take_action, take_node_memory, take_slack, take_wait, take_watch, take_debug;
option_taker take_columns, take_format, take_delimiter, take_no_header, take_colour;
option_taker take_config, take_source, take_paste, take_paste_format;

#endif
