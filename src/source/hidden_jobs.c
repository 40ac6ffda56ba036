#include "source/hidden_jobs.h"

#include <strings.h>
#include <unistd.h>

#include "base/identity.h"
#include "config/slurm_user.h"
#include "source/slurmdbd_settings.h"

static bool is_operator(struct answers *answers)
{
	struct words name = {0};
	struct buffer argument = {0};

	buffer_printf(&argument, "name=%s", identity_user(getuid()));
	words_add_buffer(&name, &argument);
	const struct words *const levels =
		answers_ask(answers, "sacctmgr -nP show user format=Admin", "", &name);

	words_free(&name);
	return levels &&
	       (words_contain(levels, "Operator") || words_contain(levels, "Administrator"));
}

/* sacct gives no sign of what it leaves out. */
static bool slurmdbd_hides_jobs(struct answers *answers)
{
	struct settings shown = {0};
	const bool hides = getuid() != 0 && slurmdbd_settings_ask(&shown, answers) &&
			   settings_number(&shown, SETTING_PRIVATE_DATA) > 0 &&
			   !slurm_user_or_root(&shown, getuid()) && !is_operator(answers);

	settings_free(&shown);
	return hides;
}

bool jobs_may_be_hidden(struct site *site, const struct selection *selection)
{
	const struct words *const users = &selection->lists[LIST_USERS];

	if (!site->chosen || selection->ids.count ||
	    (users->count == 1 && strcasecmp(users->items[0], identity_user(getuid())) == 0))
		return false;
	return site->origin == FROM_SACCT ? slurmdbd_hides_jobs(&site->of_slurmdbd)
					  : site->chosen->hides_jobs;
}
