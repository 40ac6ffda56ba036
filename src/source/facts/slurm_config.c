#include "source/facts/slurm_config.h"

#include <fcntl.h>
#include <string.h>
#include <strings.h>

#include "base/environment.h"
#include "config/conf_include.h"
#include "script/sbatch.h"

/* Where slurmd keeps the files that it fetches on a cluster with no shared configuration. */
#define CONFIGLESS_PATH "/run/slurm/conf/slurm.conf"

/* Before a key from a partition's line, so that it is not taken for the cluster's. */
#define OF_PARTITION "Partition "

enum { DEFAULT_SAMPLING_PERIOD = 30 };

struct reading {
	struct words *config;
	bool in_partition;
};

static void begin_line(void *context, const char *path, size_t number)
{
	(void)path;
	(void)number;
	((struct reading *)context)->in_partition = false;
}

static bool take_pair(void *context, const char *key, const char *value, struct error *error)
{
	static const char wanted[] =
		"ClusterName,SlurmUser,AccountingStorageEnforce,TaskPlugin,ConstrainRAMSpace,"
		"PriorityFlags,EnforcePartLimits,AccountingStoreFlags,JobAcctGatherType,"
		"JobAcctGatherFrequency,JobAcctGatherParams,OverTimeLimit,GresTypes,AutoDetect,"
		"SelectType,MailProg,"
		"VSizeFactor,JobSubmitPlugins,CliFilterPlugins,ResvOverRun";
	struct reading *const reading = context;
	struct buffer line = {0};

	(void)error;
	reading->in_partition |= strcasecmp(key, "PartitionName") == 0;
	if (list_holds(wanted, key)) {
		buffer_printf(&line, "%s%s=%s", reading->in_partition ? OF_PARTITION : "", key,
			      value);
		words_add_buffer(reading->config, &line);
	}
	return true;
}

static bool read_file(struct words *config, const char *path)
{
	struct reading reading = {.config = config};
	const struct conf_reader reader = {
		.take = take_pair, .begin_line = begin_line, .context = &reading, .lenient = true};
	const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	struct error ignored;

	if (descriptor >= 0)
		conf_read(descriptor, path, &reader, &ignored);
	return descriptor >= 0;
}

static bool value_has(const struct words *config, const char *key, const char *part)
{
	return strcasestr(slurm_config_value(config, key).text, part) != NULL;
}

static bool read_file_beside(struct words *config, const char *path, const char *name)
{
	struct buffer beside = {0};

	buffer_printf(&beside, "%.*s%s", (int)(basename(path) - path), path, name);
	const bool read = read_file(config, buffer_text(&beside));

	buffer_free(&beside);
	return read;
}

bool slurm_config_read_files(struct words *config)
{
	const char *const paths[] = {environment_text("SLURM_CONF"), JEFF_SYSCONFDIR "/slurm.conf",
				     CONFIGLESS_PATH};
	size_t i = 0;

	while (i < COUNT_OF(paths) && !(paths[i] && read_file(config, paths[i])))
		i++;
	if (i == COUNT_OF(paths))
		return false;
	if (value_has(config, "TaskPlugin", "cgroup")) {
		/* Without the key, a file that was read says no. */
		words_add(config, "ConstrainRAMSpace=no");
		if (!read_file_beside(config, paths[i], "cgroup.conf"))
			words_add(config, "ConstrainRAMSpace=unknown");
	}
	if (value_has(config, "GresTypes", "gpu"))
		read_file_beside(config, paths[i], "gres.conf");
	return true;
}

struct shown slurm_config_value(const struct words *config, const char *key)
{
	const size_t length = strlen(key);

	for (size_t i = config->count; i--;)
		if (strncasecmp(config->items[i], key, length) == 0 &&
		    strchr("= ", config->items[i][length]))
			return shown_for(config->items[i], key);
	return (struct shown){0};
}

static enum answer enforces_memory(const struct words *config)
{
	if (value_has(config, "JobAcctGatherParams", "OverMemoryKill"))
		return ANSWER_YES;
	if (!value_has(config, "TaskPlugin", "cgroup") ||
	    strcasecmp(slurm_config_value(config, "ConstrainRAMSpace").text, "no") == 0)
		return ANSWER_NO;
	return value_has(config, "ConstrainRAMSpace", "yes") ? ANSWER_YES : ANSWER_UNKNOWN;
}

void slurm_config_tell_measuring(const struct words *config, struct site_facts *facts)
{
	const struct shown frequency = slurm_config_value(config, "JobAcctGatherFrequency");

	/* It has the syntax of sbatch's --acctg-freq. */
	facts->sampling_period = or_else(sbatch_value_of_text(SBATCH_SAMPLING, frequency.text),
					 DEFAULT_SAMPLING_PERIOD);
	facts->enforces_memory = enforces_memory(config);
	facts->limits_virtual_memory = value_has(config, "JobAcctGatherParams", "OverMemoryKill") &&
				       shown_number(slurm_config_value(config, "VSizeFactor")) > 0;
	/* Whether the cgroup gatherer counts it depends on the release and on its parameters. */
	facts->counts_page_cache =
		value_has(config, "JobAcctGatherType", "linux") ||
				value_has(config, "JobAcctGatherParams", "no_file_cache")
			? ANSWER_NO
			: ANSWER_UNKNOWN;
}

bool slurm_config_measures_gpus(const struct words *config)
{
	bool measures = false;

	/* Each node may have its own plugin. "off" is for nodes that have none. */
	for (size_t i = 0; i < config->count; i++) {
		const char *const line = config->items[i];

		if (strcasestr(line, "AutoDetect=") != line || strcasestr(line, "=off"))
			continue;
		if (!strcasestr(line, "nvml") && !strcasestr(line, "rsmi"))
			return false;
		measures = true;
	}
	return measures && !value_has(config, "JobAcctGatherParams", "DisableGPUAcct");
}

bool slurm_config_enforces_limits(const struct words *config)
{
	return value_has(config, "AccountingStorageEnforce", "limits") ||
	       value_has(config, "AccountingStorageEnforce", "safe") ||
	       value_has(config, "AccountingStorageEnforce", "all");
}

bool slurm_config_has_own_rules(const struct words *config)
{
	return value_has(config, "JobSubmitPlugins", "lua") ||
	       value_has(config, "CliFilterPlugins", "lua");
}
