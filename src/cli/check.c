#include "cli/check.h"

#include <errno.h>
#include <unistd.h>

#include "cli/check_cluster.h"
#include "cli/check_database.h"
#include "cli/check_files.h"
#include "cli/check_policy.h"
#include "source/query.h"

static void report_source(struct check *check, bool reader_expected)
{
	const enum origin origin = check->site->origin;

	if (origin == FROM_READER)
		check_report(check, GRADE_OK,
			     "the source is the database, through the privileged reader; run this "
			     "as root for more");
	else if (origin == FROM_PASTE)
		check_report(check, GRADE_OK, "the source is the text given, which can be read");
	else if (reader_expected)
		check_report(check, GRADE_PROBLEM,
			     "the privileged reader got no answer from the database, so jeff falls "
			     "back; run this as root for more");
	else
		check_report(check, GRADE_OK, "the source is sacct, which answers");
}

/* All that a caller without the password can learn is whether a read works. */
static void check_by_reading(struct check *check)
{
	const struct query query = {
		.site = check->site, .selection = check->selection, .needs = NEED_EVERYTHING};
	const bool reader_expected = check->site->origin == FROM_READER;
	struct query_result result = {0};
	struct error error;

	*LIST_ADD(&check->selection->ids) = (struct job_id){
		.number = 1, .kind = ID_RAW, .step = ALL_STEPS, .members.stride = 1};
	if (selection_prepare(check->selection, &error) && query_run(&query, &result, &error))
		report_source(check, reader_expected);
	else
		check_report(check, GRADE_PROBLEM, "%s", error.text);
	query_result_free(&result);
}

bool check_site(struct site *site, struct selection *selection, struct output *output,
		struct error *error)
{
	static const char *const origins[] = {[FROM_CONFIG] = "the configuration given",
					      [FROM_DATABASE_FILE] = (DATABASE_SETTINGS_PATH),
					      [FROM_SLURMDBD_FILE] = "slurmdbd.conf"};
	struct check check = {.site = site, .selection = selection, .output = output};

	site_default_cluster(site, selection);
	check_files(&check);
	check_policy(&check);
	if (!site_read_slurmdbd_conf(&check.slurmdbd, &check.slurmdbd_read, error))
		check.slurmdbd_read = false;
	/* The reader gives no details of the account, so bypass it if the file can be read. */
	if (site->reader >= 0 && (access(DATABASE_SETTINGS_PATH, R_OK) == 0 || errno == ENOENT)) {
		close(site->reader);
		site->reader = -1;
	}
	if (!site_choose_source(site, error)) {
		check_report(&check, GRADE_PROBLEM, "%s", error->text);
	} else if (site_database_settings(site)) {
		check_report(&check, GRADE_OK, "the source is the database, from %s",
			     origins[site->origin]);
		check_database(&check, site_database_settings(site));
	} else {
		check_by_reading(&check);
	}
	if (site->origin != FROM_PASTE)
		check_cluster(&check);
	buffer_add(&output->text, buffer_text(&check.grants));
	buffer_free(&check.grants);
	settings_free(&check.slurmdbd);
	words_free(&check.printed);
	return !check.problems || fail(error, "--check found %zu problem%s", check.problems,
				       check.problems == 1 ? "" : "s");
}
