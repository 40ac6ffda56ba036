/* The site's configuration, and the source that it leads to. */
#ifndef JEFF_SOURCE_SITE_H
#define JEFF_SOURCE_SITE_H

#include "config/policy.h"
#include "config/settings.h"
#include "source/facts/cluster_facts.h"
#include "source/paste/paste.h"

enum source_choice { SOURCE_AUTO, SOURCE_DATABASE, SOURCE_SACCT };

/* What the caller says about where jobs come from. */
struct source_options {
	/* Null for the site's own. */
	const char *config;
	enum source_choice source;
	struct paste_options paste;
};

/* In the order in which they are tried. */
enum origin {
	FROM_PASTE,
	FROM_CONFIG,
	FROM_READER,
	FROM_DATABASE_FILE,
	FROM_SLURMDBD_FILE,
	FROM_SACCT
};

struct site {
	/* Reads from the first source that applies, or from sacct if the database is down. */
	struct source source;
	const struct source_options *options;
	/* --config or JEFF_CONF, or null. */
	const char *config;
	/* From jeff.conf or that file. */
	struct settings general;
	struct policy policy;
	/* About what that file holds and jeff does not know. */
	struct words warnings;
	/* From jeff-db.conf or slurmdbd.conf. */
	struct settings database;

	int reader;
	bool reader_has_no_database;
	enum origin origin;
	/* Null until the first read. */
	struct source *chosen;
	/* Where a window was made to begin, if that left out enough to mislead. Else 0. */
	amount window_cut_at;
	struct missing_columns missing_columns;
	struct cluster_facts facts;
	/* Apart from those facts, so that slurmdbd is still asked when the controller is silent. */
	struct answers of_slurmdbd;
	/* Set while --watch runs. */
	struct watcher *watcher;
};

/* `reader` is from reader_start(). The site must be freed even if this fails. */
bool site_open(struct site *site, const struct source_options *options, int reader,
	       struct error *error);
/* One line for all the warnings, if there are any. */
void site_print_warning(const struct site *site);
/* Opens the first source that applies, without reading from it. */
bool site_choose_source(struct site *site, struct error *error);
/* Null for a source that is not a database. */
const struct settings *site_database_settings(const struct site *site);
/* Whether that failure of the database leaves Slurm's own commands to be tried. */
bool site_may_turn_to_sacct(const struct site *site, const struct error *error);
/* Reads slurmdbd.conf; `*found` is false if it cannot be opened. */
bool site_read_slurmdbd_conf(struct settings *settings, bool *found, struct error *error);

/* Null for a paste, which may be from any cluster. */
struct cluster_facts *site_cluster_facts(struct site *site);
/* The default cluster, or null. */
const char *site_cluster_name(struct site *site);
/* Gives a selection that names no cluster the default one, if there is any. */
void site_default_cluster(struct site *site, struct selection *selection);
void site_free(struct site *site);

#endif
