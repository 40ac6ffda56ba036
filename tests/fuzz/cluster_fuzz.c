/*
 * sbatch's options on the first line, and then the parts of a site: slurm.conf and the files beside
 * it, and what scontrol, sinfo and sacctmgr say of limits, accounts and settings.
 */
#include <stdlib.h>

#include "site.h"
#include "source/database_survey.h"
#include "source/slurmdbd_settings.h"

/* Where there is advice at all, it must let the job run again. */
static void check_advice(const char *id, amount memory, amount seconds)
{
	struct buffer command = {0};

	buffer_printf(&command, "-Pn -o AdviseMem,AdviseTime %s", id);
	struct buffer row = site_run(buffer_text(&command));
	char *cells = buffer_text(&row);
	const char *const advised_memory = strsep(&cells, "|");

	REQUIRE(!*advised_memory || strtod(advised_memory, NULL) >= memory);
	REQUIRE(!cells || *cells == '\n' || strtod(cells, NULL) >= seconds);
	buffer_free(&row);
	buffer_free(&command);
}

static void ask_about_slurmdbd(void)
{
	struct settings settings = {0};
	struct answers answers = {0};
	struct database_survey survey;

	slurmdbd_settings_ask(&settings, &answers);
	REQUIRE(known(settings_number(&settings, SETTING_PRIVATE_DATA)));
	REQUIRE(settings_number(&settings, SETTING_MAX_QUERY_TIME_RANGE) >= 0);
	database_survey_by_sacctmgr(&settings, &survey);
	REQUIRE(survey.releases.count == survey.clusters.count);
	database_survey_free(&survey);
	answers_free(&answers);
	settings_free(&settings);
}

void fuzz(char *text, size_t length)
{
	/* A site that lets jobs run over may be asked for less time than they take. */
	const amount seconds = strcasestr(text, "OverTimeLimit") ? MINUTE : HOUR;

	(void)length;
	site_begin(text);
	text[strcspn(text, "\r\n")] = '\0';
	site_submit_with(text);
	check_advice("1", GIB, seconds);
	check_advice("2", GIB, seconds);
	check_advice("3", 8 * GIB, seconds);
	site_try("--explain 2,3");
	site_try("-A lab --sub-accounts -S 60d -o JobID,Elapsed");
	ask_about_slurmdbd();
	site_end();
}
