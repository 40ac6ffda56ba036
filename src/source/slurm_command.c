#include "source/slurm_command.h"

bool slurm_command_start(struct child *child, const char *fixed, const struct words *more)
{
	static const char *const changes[] = {
		"SACCT_",
		"SQUEUE_",
		"SINFO_",
		"SCONTROL_",
		"SLURM_CLUSTERS",
		"SLURM_JSON",
		"SLURM_YAML",
		"SLURM_TIME_FORMAT=%s",
		"SLURM_BITSTR_LEN=0",
		NULL,
	};
	struct words arguments = {0};

	words_split(&arguments, fixed, " ");
	for (size_t i = 0; more && i < more->count; i++)
		words_add(&arguments, more->items[i]);
	const bool started = child_start(child, &arguments, changes);
	words_free(&arguments);
	return started;
}

bool slurm_command_lines(const char *fixed, const struct words *more, double seconds,
			 struct words *lines)
{
	struct child child;

	slurm_command_start(&child, fixed, more);
	child_collect(&child, 1, seconds);
	const bool succeeded = child.succeeded;
	if (succeeded)
		words_split(lines, buffer_text(&child.output), "\n");
	child_free(&child);
	return succeeded;
}
