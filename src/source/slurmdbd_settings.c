#include "source/slurmdbd_settings.h"

#include <string.h>

#include "base/scan.h"

/* A line such as "SlurmUser = slurm(64030)". */
static void take_shown_setting(struct settings *settings, const char *line)
{
	static const char *const names[SETTING_COUNT] = {
		[SETTING_PRIVATE_DATA] = "PrivateData",
		[SETTING_SLURM_USER] = "SlurmUser",
		[SETTING_DISABLE_COORD] = "DisableCoordDBD",
		[SETTING_MAX_QUERY_TIME_RANGE] = "MaxQueryTimeRange",
	};
	struct words parts = {0};

	words_split(&parts, line, "=(");
	for (enum setting key = 0; parts.count > 1 && key < SETTING_COUNT; key++)
		if (names[key] && strcmp(parts.items[0], names[key]) == 0)
			settings_set_default(settings, key, parts.items[1]);
	words_free(&parts);
}

bool slurmdbd_settings_ask(struct settings *settings, struct answers *answers)
{
	const struct words *const lines = answers_ask(answers, "sacctmgr show config", "", NULL);
	bool of_slurmdbd = false;

	settings_free(settings);
	/* slurm.conf's keys of the same names are listed first. */
	for (size_t i = 0; lines && i < lines->count; i++) {
		of_slurmdbd |= starts_with(lines->items[i], "SlurmDBD configuration");
		if (of_slurmdbd)
			take_shown_setting(settings, lines->items[i]);
	}
	return settings->text[SETTING_PRIVATE_DATA] != NULL;
}
