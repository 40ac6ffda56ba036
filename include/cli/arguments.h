/* Turns JOB arguments into ids: lists, standard input, output files and directories of them. */
#ifndef JEFF_CLI_ARGUMENTS_H
#define JEFF_CLI_ARGUMENTS_H

#include "cli/options.h"

struct arguments {
	/* Each id as it was written, at its rank. */
	struct words names;
	/* Some came from files or standard input, so they are many and call for a table. */
	bool gathered;
	/* They came with --wait or --watch, so one may have been meant as its seconds. */
	bool followed;
};

/* Adds the ids to the options' selection. */
bool arguments_read(struct arguments *arguments, struct options *options, struct error *error);
/* Ties the ids that name no cluster to this one. With null, they may be on any. */
void arguments_place_plain_ids(struct selection *selection, const char *cluster);
void arguments_free(struct arguments *arguments);

#endif
