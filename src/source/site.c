#include "source/site.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "base/environment.h"
#include "base/scan.h"
#include "config/site_file.h"
#include "reader/database/database.h"
#include "reader/database_file.h"
#include "script/file_helper.h"
#include "source/reader_client.h"
#include "source/sacct/command.h"

bool site_read_slurmdbd_conf(struct settings *settings, bool *found, struct error *error)
{
	const char *const beside = environment_text("SLURM_CONF");
	struct buffer path = {0};

	if (beside)
		buffer_add_bytes(&path, beside, (size_t)(basename(beside) - beside));
	buffer_add(&path, beside ? "slurmdbd.conf" : JEFF_SYSCONFDIR "/slurmdbd.conf");
	const bool read = settings_read_if_there(settings, buffer_text(&path), FILE_SLURMDBD_CONF,
						 found, error);
	settings_set_default(settings, SETTING_STORAGE_HOST, "localhost");
	buffer_free(&path);
	return read;
}

static uint32_t connect_seconds(const struct site *site)
{
	return (uint32_t)round_up_to(settings_number(&site->general, SETTING_TIMEOUT), 1);
}

static bool read_database_file(struct site *site, bool *found, struct error *error)
{
	settings_free(&site->database);
	if (site->origin == FROM_SLURMDBD_FILE)
		return site_read_slurmdbd_conf(&site->database, found, error);
	return site->config || database_file_load_as_caller(&site->database, found, error);
}

/* Leaves `chosen` null if the origin does not apply. */
static bool try_database(struct site *site, struct error *error)
{
	bool found = false;

	if (site->origin == FROM_CONFIG) {
		found = site->config && settings_name_database(&site->general);
		if (found && !settings_require_host(&site->general, site->config, error))
			return false;
	} else if (!JEFF_MYSQL && site->options->source == SOURCE_AUTO) {
		return true;
	} else if (site->origin == FROM_READER) {
		if (site->reader >= 0 && !site->config) {
			site->chosen =
				reader_client_open(site->reader, &site->reader_has_no_database);
			site->reader = -1;
		}
	} else if (!read_database_file(site, &found, error)) {
		return false;
	}
	settings_suggest_timeout(&site->database, connect_seconds(site));
	if (found)
		site->chosen = database_open(
			site->origin == FROM_CONFIG ? &site->general : &site->database, getuid());
	return true;
}

bool site_choose_source(struct site *site, struct error *error)
{
	const struct source_options *const options = site->options;

	if (!site->chosen && options->paste.path)
		return (site->chosen =
				paste_open(&options->paste, &site->missing_columns, error)) != NULL;
	while (!site->chosen && ++site->origin < FROM_SACCT)
		if (options->source != SOURCE_SACCT && !try_database(site, error))
			return false;
	if (!site->chosen && options->source == SOURCE_DATABASE)
		return fail(error,
			    "no database is configured: %s has no Storage keys or cannot be "
			    "opened; see 'man jeff.conf'",
			    site->config ? site->config : DATABASE_SETTINGS_PATH);
	if (!site->chosen)
		site->chosen = sacct_command_open();
	return true;
}

const struct settings *site_database_settings(const struct site *site)
{
	if (site->origin == FROM_DATABASE_FILE || site->origin == FROM_SLURMDBD_FILE)
		return &site->database;
	return site->origin == FROM_CONFIG ? &site->general : NULL;
}

bool site_may_turn_to_sacct(const struct site *site, const struct error *error)
{
	return error->unreachable && !site->config && site->options->source == SOURCE_AUTO;
}

/* Notes whether a job has been delivered. After that, falling back to sacct would repeat it. */
struct tracking_sink {
	struct sink sink;
	struct sink *next;
	bool delivered;
};

static bool track_job(struct sink *sink, const struct job *job)
{
	struct tracking_sink *const tracker = (struct tracking_sink *)sink;

	tracker->delivered = true;
	return tracker->next->take(tracker->next, job);
}

static bool forward_pause(struct sink *sink)
{
	struct sink *const next = ((struct tracking_sink *)sink)->next;

	return next->pause(next);
}

/* A window that only just exceeds the limit loses next to nothing, and a search near a moment never
 * promised every job. */
static void note_cut_window(struct site *site, const struct selection_terms *terms)
{
	if (!terms->enough && site->chosen->allowed_since > terms->since + 2 * WINDOW_SLACK)
		site->window_cut_at = site->chosen->allowed_since;
}

static bool read_site(struct source *source, const struct selection *selection, struct sink *sink,
		      struct error *error)
{
	struct site *const site = (struct site *)source;
	struct tracking_sink tracker = {{track_job, forward_pause}, sink, false};
	struct selection timed = *selection;

	timed.terms.connect_seconds = connect_seconds(site);
	while (site_choose_source(site, error)) {
		if (site->chosen->read(site->chosen, &timed, &tracker.sink, error)) {
			note_cut_window(site, &selection->terms);
			return true;
		}
		if (site->reader_has_no_database) {
			site->reader_has_no_database = false;
		} else if (!tracker.delivered && site_may_turn_to_sacct(site, error)) {
			print_diagnostic("using sacct instead, as %s", error->text);
			site->origin = FROM_SACCT - 1;
		} else {
			return false;
		}
		site->chosen->close(site->chosen);
		site->chosen = NULL;
	}
	return false;
}

bool site_open(struct site *site, const struct source_options *options, int reader,
	       struct error *error)
{
	*site = (struct site){.source.read = read_site,
			      .options = options,
			      .config = options->config ? options->config
							: environment_text("JEFF_CONF"),
			      .policy = policy_defaults,
			      .reader = reader};
	const char *const path = site->config ? site->config : SETTINGS_PATH;
	const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	const struct site_file file = {&site->general, &site->policy, &site->warnings,
				       .may_name_database = site->config != NULL};

	if (descriptor >= 0 && !site_file_read(&file, descriptor, path, error))
		return false;
	site->facts.answers.patience = site->of_slurmdbd.patience = connect_seconds(site);
	file_helper_set_patience(larger(connect_seconds(site), FILE_HELPER_SECONDS));
	return descriptor >= 0 || !site->config ||
	       fail(error, "cannot open the configuration %s: %s", path, strerror(errno));
}

void site_print_warning(const struct site *site)
{
	if (site->warnings.count == 1)
		print_diagnostic("%s", site->warnings.items[0]);
	else if (site->warnings.count)
		print_diagnostic("%s ('jeff --check' lists %zu more)", site->warnings.items[0],
				 site->warnings.count - 1);
}

struct cluster_facts *site_cluster_facts(struct site *site)
{
	return site->options->paste.path ? NULL : &site->facts;
}

const char *site_cluster_name(struct site *site)
{
	const char *name = site->general.text[SETTING_CLUSTER_NAME];

	if (site->options->paste.path)
		return NULL;
	name = name ? name : environment_text("SLURM_CLUSTER_NAME");
	return name ? name : cluster_facts_name_in_file(&site->facts);
}

void site_default_cluster(struct site *site, struct selection *selection)
{
	struct words *const clusters = &selection->lists[LIST_CLUSTERS];

	site->facts.given_name = site_cluster_name(site);
	site->facts.only_the_default =
		!clusters->count && !(selection->terms.flags & SELECT_ALL_CLUSTERS);
	const char *const name = site->facts.only_the_default ? site->facts.given_name : NULL;

	if (name) {
		words_add(clusters, name);
		make_lower_case(clusters->items[0]);
	}
}

void site_free(struct site *site)
{
	if (site->chosen)
		site->chosen->close(site->chosen);
	settings_free(&site->general);
	settings_free(&site->database);
	policy_free(&site->policy);
	words_free(&site->warnings);
	buffer_free(&site->missing_columns.problem);
	buffer_free(&site->missing_columns.command);
	cluster_facts_free(&site->facts);
	answers_free(&site->of_slurmdbd);
}
