/* What --check learns about a database: the account's rights, and the grants that its schema calls
 * for. */
#ifndef JEFF_SOURCE_DATABASE_SURVEY_H
#define JEFF_SOURCE_DATABASE_SURVEY_H

#include "base/amount.h"
#include "base/words.h"
#include "config/settings.h"

struct database_survey {
	struct buffer server;
	/* As SQL writes it: 'jeff'@'%'. */
	struct buffer account;
	struct words clusters;
	/* For each cluster, the Slurm release of its controller. */
	struct words releases;
	/* A GRANT for each table, each lacking its " TO account;". */
	struct words grants;
	/* The tables in which the account cannot read all that jeff needs. */
	struct words unreadable;
	/* It cannot read the steps' submit lines, which jeff can do without. */
	bool lacks_step_lines;
	bool lacks_output_files;
	/* If so, `lag` is as replica_is_usable() gives it, and `why_too_late` is its error. */
	bool read_only;
	amount lag;
	struct buffer why_too_late;
	bool encrypted;
	bool can_write;
	bool reads_whole_tables;
	bool connections_capped;
};

bool database_survey(const struct settings *settings, struct database_survey *survey,
		     struct error *error);
/* Only the clusters and the grants, with no login. False if sacctmgr names no cluster. */
bool database_survey_by_sacctmgr(const struct settings *settings, struct database_survey *survey);
void database_survey_free(struct database_survey *survey);

#endif
