#include "cli/check.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/identity.h"
#include "base/scan.h"
#include "base/text.h"
#include "source/database.h"
#include "source/privileged.h"
#include "source/slurm_command.h"

enum { CONNECTION_CAP = 20, SACCTMGR_SECONDS = 5 };
enum grade { GRADE_OK, GRADE_NOTE, GRADE_WARNING, GRADE_PROBLEM };

struct check {
	struct run *run;
	size_t problems;
	struct settings slurmdbd;
	bool slurmdbd_read;
};

PRINTF_LIKE(3, 4) static void report(struct check *check, enum grade grade, const char *format, ...)
{
	static const char *const words[] = {"ok", "note", "warning", "problem"};
	static const enum tone tones[] = {TONE_GOOD, TONE_PLAIN, TONE_WASTE, TONE_DANGER};
	struct output *const output = &check->run->output;
	char text[2048];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	output_begin_tone(output, &output->text, tones[grade]);
	buffer_printf(&output->text, "%-8s", words[grade]);
	output_end_tone(output, &output->text, tones[grade]);
	text_add_visible(&output->text, text);
	buffer_add_char(&output->text, '\n');
	check->problems += grade == GRADE_PROBLEM;
}

static void check_program(struct check *check, const struct stat *secret)
{
	struct stat program = {0};
	struct statvfs mount = {0};

	stat("/proc/self/exe", &program);
	statvfs("/proc/self/exe", &mount);
	if (!(program.st_mode & S_ISGID))
		report(check, GRADE_WARNING,
		       "jeff is not setgid, so users who cannot read that file get sacct; run "
		       "'make install-setgid'");
	else if (program.st_gid != secret->st_gid || !(secret->st_mode & S_IRGRP))
		report(check, GRADE_PROBLEM,
		       "jeff is setgid to %s, which cannot read that file; give it that group and "
		       "mode 0640",
		       identity_group(program.st_gid));
	else if (program.st_uid != 0 || (program.st_mode & (S_IWGRP | S_IWOTH)))
		report(check, GRADE_PROBLEM,
		       "jeff can be changed by others than root; make it root's, with mode 2755");
	else if ((mount.f_flag & ST_NOSUID) || prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1)
		report(check, GRADE_WARNING,
		       "setgid is ignored here (a nosuid mount, or no_new_privs), so users get "
		       "sacct");
	else
		report(check, GRADE_OK, "jeff is setgid to %s", identity_group(program.st_gid));
}

static void check_files(struct check *check)
{
	const struct site *const site = &check->run->site;
	const char *const general = site->config ? site->config : SETTINGS_PATH;
	struct stat file;
	struct error error;

	if (stat(general, &file) != 0)
		report(check, GRADE_OK, "no %s, so the defaults apply", general);
	else if (site->general.text[SETTING_STORAGE_PASS] && (file.st_mode & S_IROTH))
		report(check, site->config ? GRADE_WARNING : GRADE_PROBLEM,
		       "%s holds a password that everyone can read (mode %04o)", general,
		       file.st_mode & 07777);
	else if (!site->config && !(file.st_mode & S_IROTH))
		report(check, GRADE_PROBLEM,
		       "%s has mode %04o, so users cannot read it; run 'chmod 0644' on it", general,
		       file.st_mode & 07777);
	else
		report(check, GRADE_OK, "read %s (mode %04o)", general, file.st_mode & 07777);
	if (site->config)
		return;
	if (stat(DATABASE_SETTINGS_PATH, &file) != 0) {
		report(check, GRADE_NOTE,
		       "no %s (%s); 'man jeff.conf' says how to set up the database",
		       DATABASE_SETTINGS_PATH, strerror(errno));
		return;
	}
	if (privileged_trusts(&file, &error))
		report(check, GRADE_OK, "%s is root:%s with mode %04o", DATABASE_SETTINGS_PATH,
		       identity_group(file.st_gid), file.st_mode & 07777);
	else
		report(check, GRADE_PROBLEM, "%s", error.text);
	check_program(check, &file);
}

/* 1 or 0, as slurmdbd.conf or else sacctmgr says; UNKNOWN if neither can. */
static amount slurmdbd_hides_jobs(const struct check *check)
{
	struct words lines = {0};
	amount hides = UNKNOWN;

	if (check->slurmdbd_read)
		return settings_number(&check->slurmdbd, SETTING_PRIVATE_DATA);
	slurm_command_lines("sacctmgr show config", NULL, SACCTMGR_SECONDS, &lines);
	/* slurm.conf's key of that name is listed first, and slurmdbd's last. */
	for (size_t i = 0; i < lines.count; i++)
		if (starts_with(lines.items[i], "PrivateData"))
			hides = strstr(lines.items[i], "jobs") != NULL;
	words_free(&lines);
	return hides;
}

static void check_privacy(struct check *check, const struct settings *settings)
{
	const bool hides = settings_number(settings, SETTING_PRIVATE_DATA) > 0;
	const amount should_hide = slurmdbd_hides_jobs(check);
	const char *const own = hides ? "jobs" : "none";
	const enum grade too_open = check->run->site.config ? GRADE_WARNING : GRADE_PROBLEM;

	if (!known(should_hide))
		report(check, GRADE_NOTE,
		       "PrivateData is %s; slurmdbd's could not be read to compare", own);
	else if (hides == (should_hide > 0))
		report(check, GRADE_OK, "PrivateData is %s, which matches slurmdbd's", own);
	else if (hides)
		report(check, GRADE_WARNING,
		       "PrivateData is jobs, which does not match slurmdbd's; set PrivateData=none "
		       "to show what sacct does");
	else
		report(check, too_open,
		       "PrivateData is none, which does not match slurmdbd's and shows jobs that "
		       "it hides; set PrivateData=jobs");
	if (!check->slurmdbd_read)
		return;
	if (settings_number(settings, SETTING_DISABLE_COORD) <
	    settings_number(&check->slurmdbd, SETTING_DISABLE_COORD))
		report(check, too_open,
		       "slurmdbd.conf has DisableCoordDBD=yes; set it for jeff too");
	if (settings_number(settings, SETTING_MAX_QUERY_TIME_RANGE) >
	    settings_number(&check->slurmdbd, SETTING_MAX_QUERY_TIME_RANGE))
		report(check, GRADE_WARNING,
		       "slurmdbd.conf has a shorter MaxQueryTimeRange; set it for jeff too");
}

static void check_clusters(struct check *check, const struct database_survey *survey)
{
	const struct words *const chosen = &check->run->options.selection.lists[LIST_CLUSTERS];

	for (size_t i = 0; i < survey->clusters.count; i++) {
		const char *const name = survey->clusters.items[i];
		report(check, GRADE_OK, "cluster %s runs Slurm %s%s", name,
		       survey->releases.items[i],
		       words_contain(chosen, name) || survey->clusters.count == 1
			       ? ", and is the default"
			       : "");
	}
	for (size_t i = 0; i < chosen->count; i++)
		if (!words_contain(&survey->clusters, chosen->items[i]))
			report(check, GRADE_PROBLEM,
			       "the database has no cluster %s; set ClusterName", chosen->items[i]);
	if (!chosen->count && survey->clusters.count != 1)
		report(check, GRADE_WARNING,
		       "there is no default cluster; set ClusterName, or users must give -M");
}

static void check_account(struct check *check, struct database_survey *survey)
{
	const char *const account = buffer_text(&survey->account);

	report(check, GRADE_OK, "connected to %s as %s, %s TLS", buffer_text(&survey->server),
	       account, survey->encrypted ? "with verified" : "without");
	for (size_t i = 0; i < survey->unreadable.count; i++)
		report(check, GRADE_PROBLEM,
		       "the account lacks a grant on %s; apply the statements below",
		       survey->unreadable.items[i]);
	if (survey->can_write)
		report(check, GRADE_WARNING,
		       "the account can do more than SELECT; give jeff one of its own, as below");
	else if (survey->reads_whole_tables)
		report(check, GRADE_WARNING,
		       "the account can read whole tables, job scripts among them; revoke that, "
		       "and grant only as below");
	else if (!survey->unreadable.count)
		report(check, GRADE_OK, "the account has the grants that jeff needs");
	if (!survey->connections_capped)
		report(check, GRADE_WARNING,
		       "the account's connections are not capped, so users could crowd out "
		       "slurmdbd");
}

static void write_grants(struct check *check, const struct database_survey *survey,
			 const char *account, bool create)
{
	struct buffer *const out = &check->run->output.text;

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

/* An account that does not work yet cannot see the schema, but slurmdbd's own can. */
static void suggest_grants(struct check *check, const struct settings *settings,
			   struct database_survey *own)
{
	const char *const user = settings->text[SETTING_STORAGE_USER];
	struct database_survey survey = {0};
	struct error error;

	if (!check->slurmdbd_read || !database_survey(&check->slurmdbd, &survey, &error))
		report(check, GRADE_NOTE,
		       "for the GRANT statements, run this where slurmdbd.conf can be read, or "
		       "with --config and slurmdbd's account");
	else if (own->account.length)
		write_grants(check, &survey, buffer_text(&own->account), false);
	else
		write_grants_for_new_account(check, &survey, user ? user : "jeff");
	database_survey_free(&survey);
}

static void check_database(struct check *check, const struct settings *settings)
{
	struct database_survey survey;
	struct error error;
	const bool surveyed = database_survey(settings, &survey, &error);

	if (surveyed) {
		check_account(check, &survey);
		check_clusters(check, &survey);
	} else {
		report(check, GRADE_PROBLEM, "%s", error.text);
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

/* All that a caller without the password can learn is whether a read works. */
static void check_by_reading(struct check *check)
{
	struct run *const run = check->run;
	struct selection *const selection = &run->options.selection;
	struct pass pass = {0};

	words_add(&run->arguments.names, "1");
	*LIST_ADD(&selection->ids) = (struct job_id){
		.number = 1, .kind = ID_RAW, .step = ALL_STEPS, .members.stride = 1};
	selection->terms.needs = NEED_EVERYTHING;
	const bool through_reader = run->site.origin == FROM_READER;
	if (!selection_prepare(selection, &run->error) || !pass_run(run, selection, NULL, 0, &pass))
		report(check, GRADE_PROBLEM, "%s", run->error.text);
	else if (run->site.origin == FROM_READER)
		report(check, GRADE_OK,
		       "the source is the database, through the privileged reader; run this as "
		       "root for more");
	else
		report(check,
		       through_reader && access(DATABASE_SETTINGS_PATH, F_OK) == 0 ? GRADE_PROBLEM
										   : GRADE_OK,
		       "the source is %s, which answers",
		       run->site.origin == FROM_SACCT ? "sacct" : "the database");
	pass_free(&pass);
}

bool check_site(struct run *run)
{
	static const char *const origins[] = {[FROM_CONFIG] = "the configuration given",
					      [FROM_DATABASE_FILE] = (DATABASE_SETTINGS_PATH),
					      [FROM_SLURMDBD_FILE] = "slurmdbd.conf"};
	struct site *const site = &run->site;
	struct check check = {.run = run};

	run->arguments.own_job = RANK_NONE;
	site_default_cluster(site, &run->options.selection);
	check_files(&check);
	if (!site_read_slurmdbd_conf(&check.slurmdbd, &check.slurmdbd_read, &run->error))
		check.slurmdbd_read = false;
	if (access(DATABASE_SETTINGS_PATH, R_OK) == 0)
		site->reader = -1;
	if (!site_choose_source(site, &run->error)) {
		report(&check, GRADE_PROBLEM, "%s", run->error.text);
	} else if (site_database_settings(site)) {
		report(&check, GRADE_OK, "the source is the database, from %s",
		       origins[site->origin]);
		check_database(&check, site_database_settings(site));
	} else {
		check_by_reading(&check);
	}
	settings_free(&check.slurmdbd);
	return !check.problems || fail(&run->error, "--check found %zu problem%s", check.problems,
				       check.problems == 1 ? "" : "s");
}
