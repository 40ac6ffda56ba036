#include "cli/check_database.h"

#include "cli/check_privacy.h"
#include "source/database_survey.h"

enum { CONNECTION_CAP = 20 };

static void check_clusters(struct check *check, const struct database_survey *survey)
{
	const struct words *const chosen = &check->selection->lists[LIST_CLUSTERS];

	for (size_t i = 0; i < survey->clusters.count; i++) {
		const char *const name = survey->clusters.items[i];
		check_report(check, GRADE_OK, "cluster %s runs Slurm %s%s", name,
			     survey->releases.items[i],
			     words_contain(chosen, name) || survey->clusters.count == 1
				     ? ", and is the default"
				     : "");
	}
	for (size_t i = 0; i < chosen->count; i++)
		if (!words_contain(&survey->clusters, chosen->items[i]))
			check_report(check, GRADE_PROBLEM,
				     "the database has no cluster %s; set ClusterName",
				     chosen->items[i]);
	if (!chosen->count && survey->clusters.count != 1)
		check_report(check, GRADE_WARNING,
			     "there is no default cluster; set ClusterName, or users must give -M");
}

static void check_account(struct check *check, struct database_survey *survey)
{
	const char *const account = buffer_text(&survey->account);

	check_report(check, GRADE_OK, "connected to %s as %s, %s TLS", buffer_text(&survey->server),
		     account, survey->encrypted ? "with verified" : "without");
	for (size_t i = 0; i < survey->unreadable.count; i++)
		check_report(check, GRADE_PROBLEM,
			     "the account lacks a grant on %s; apply the statements below",
			     survey->unreadable.items[i]);
	if (survey->can_write)
		check_report(
			check, GRADE_WARNING,
			"the account can do more than SELECT; give jeff one of its own, as below");
	else if (survey->reads_whole_tables)
		check_report(
			check, GRADE_WARNING,
			"the account can read whole tables, job scripts among them; revoke that, "
			"and grant only as below");
	else if (!survey->unreadable.count)
		check_report(check, GRADE_OK, "the account has the grants that jeff needs");
	if (survey->lacks_step_lines && !survey->unreadable.count)
		check_report(check, GRADE_NOTE,
			     "with the grants below, advice would also allow for a job's srun "
			     "options where its script cannot be read");
	if (survey->lacks_output_files && !survey->unreadable.count)
		check_report(check, GRADE_NOTE,
			     "with the grants below, the report would also name the output file "
			     "of a job that failed");
	if (!survey->connections_capped && !survey->can_write)
		check_report(check, GRADE_WARNING,
			     "the account's connections are not capped, so users could crowd out "
			     "slurmdbd");
}

static void check_replica(struct check *check, struct database_survey *survey)
{
	if (survey->why_too_late.length)
		check_report(check, GRADE_PROBLEM, "%s", buffer_text(&survey->why_too_late));
	else if (survey->read_only && known(survey->lag))
		check_report(check, GRADE_OK, "the server is read-only, and not behind any other");
	else if (survey->read_only)
		check_report(check, GRADE_WARNING,
			     "if this read-only server is a replica, jeff cannot tell when it is "
			     "behind; grant the account SLAVE MONITOR, or on MySQL, REPLICATION "
			     "CLIENT");
}

static void write_grants(struct check *check, const struct database_survey *survey,
			 const char *account, bool create)
{
	struct buffer *const out = &check->grants;

	buffer_add(out, "\n-- The grants for this release. Run 'jeff --check' again after a Slurm "
			"upgrade or a new cluster.\n");
	if (create)
		buffer_printf(
			out,
			"-- First: CREATE USER %s IDENTIFIED BY 'a password of your choice';\n",
			account);
	for (size_t i = 0; i < survey->grants.count; i++)
		buffer_printf(out, "%s TO %s;\n", survey->grants.items[i], account);
	buffer_printf(out, "ALTER USER %s WITH MAX_USER_CONNECTIONS %d;\n", account,
		      CONNECTION_CAP);
}

static void write_grants_for_new_account(struct check *check, const struct database_survey *survey,
					 const char *user)
{
	struct buffer account = {0};

	buffer_add_char(&account, '\'');
	for (; *user; user++)
		buffer_add_bytes(&account, (const char[]){*user, *user},
				 *user == '\'' || *user == '\\' ? 2 : 1);
	buffer_add(&account, "'@'%'");
	write_grants(check, survey, buffer_text(&account), true);
	buffer_free(&account);
}

/* An account that does not work yet cannot see the schema. slurmdbd's own can, and where its
 * password is not to be had, slurmdbd itself tells enough. */
static bool survey_as_slurmdbd(const struct check *check, struct database_survey *survey)
{
	struct error error;

	if (!check->slurmdbd_read)
		return false;
	if (database_survey(&check->slurmdbd, survey, &error))
		return true;
	database_survey_free(survey);
	return database_survey_by_sacctmgr(&check->slurmdbd, survey);
}

static void suggest_grants(struct check *check, const struct settings *settings,
			   struct database_survey *own)
{
	/* The statements must not cap the connections of slurmdbd's own account. */
	const bool is_slurmdbds = check->site->origin == FROM_SLURMDBD_FILE;
	const char *const user = is_slurmdbds ? NULL : settings->text[SETTING_STORAGE_USER];
	struct database_survey survey = {0};

	if (!survey_as_slurmdbd(check, &survey))
		check_report(check, GRADE_NOTE,
			     "for the GRANT statements, run this where slurmdbd.conf can be read "
			     "and slurmdbd is up, or "
			     "with --config and slurmdbd's account");
	else if (own->account.length && !is_slurmdbds)
		write_grants(check, &survey, buffer_text(&own->account), false);
	else
		write_grants_for_new_account(check, &survey, user ? user : "jeff");
	database_survey_free(&survey);
}

void check_database(struct check *check, const struct settings *settings)
{
	struct database_survey survey;
	struct error error;
	const bool surveyed = database_survey(settings, &survey, &error);

	if (surveyed) {
		check_account(check, &survey);
		check_replica(check, &survey);
		check_clusters(check, &survey);
	} else {
		check_report(check, GRADE_PROBLEM, "%s", error.text);
	}
	check_privacy(check, settings);
	if (!surveyed)
		suggest_grants(check, settings, &survey);
	else if (survey.can_write)
		write_grants_for_new_account(check, &survey, "jeff");
	else
		write_grants(check, &survey, buffer_text(&survey.account), false);
	database_survey_free(&survey);
}
