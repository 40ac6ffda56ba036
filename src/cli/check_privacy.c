#include "cli/check_privacy.h"

#include "base/identity.h"
#include "config/slurm_user.h"
#include "source/slurmdbd_settings.h"

/* Only a warning with --config: that caller has the password, and can read every job anyway. */
static enum grade grade_of_exposure(const struct check *check)
{
	return check->site->config ? GRADE_WARNING : GRADE_PROBLEM;
}

static void compare_exceptions(struct check *check, const struct settings *settings)
{
	if (settings_number(settings, SETTING_DISABLE_COORD) <
	    settings_number(&check->slurmdbd, SETTING_DISABLE_COORD))
		check_report(check, grade_of_exposure(check),
			     "slurmdbd has DisableCoordDBD=yes; set it for jeff too");
	if (slurm_user_uid(settings) != slurm_user_uid(&check->slurmdbd))
		check_report(check,
			     slurm_user_uid(settings) ? grade_of_exposure(check) : GRADE_WARNING,
			     "slurmdbd's SlurmUser, who sees every job and sends Slurm's mail, is "
			     "%s; set the same for jeff",
			     identity_user(slurm_user_uid(&check->slurmdbd)));
}

void check_privacy(struct check *check, const struct settings *settings)
{
	const bool hides = settings_number(settings, SETTING_PRIVATE_DATA) > 0;
	const char *const own = hides ? "jobs" : "none";

	if (!check->slurmdbd_read &&
	    !slurmdbd_settings_ask(&check->slurmdbd, &check->site->of_slurmdbd)) {
		check_report(check, GRADE_NOTE,
			     "PrivateData is %s; slurmdbd's could not be read to compare", own);
		return;
	}
	if (hides == (settings_number(&check->slurmdbd, SETTING_PRIVATE_DATA) > 0))
		check_report(check, GRADE_OK, "PrivateData is %s, which matches slurmdbd's", own);
	else if (hides)
		check_report(check, GRADE_WARNING,
			     "PrivateData is jobs, which does not match slurmdbd's; set "
			     "PrivateData=none "
			     "to show what sacct does");
	else
		check_report(
			check, grade_of_exposure(check),
			"PrivateData is none, which does not match slurmdbd's and shows jobs that "
			"it hides; set PrivateData=jobs");
	if (hides)
		compare_exceptions(check, settings);
	if (settings_number(settings, SETTING_MAX_QUERY_TIME_RANGE) >
	    settings_number(&check->slurmdbd, SETTING_MAX_QUERY_TIME_RANGE))
		check_report(check, GRADE_WARNING,
			     "slurmdbd has a shorter MaxQueryTimeRange; set it for jeff too");
}
