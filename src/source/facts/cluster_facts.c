#include "source/facts/cluster_facts.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "slurm/units.h"
#include "source/facts/slurm_config.h"

/* The facts for jobs of one cluster: with no partition, how it measures; else what that partition
 * adds. */
struct learnt_facts {
	char *cluster;
	char *partition;
	struct site_facts facts;
};

static const struct words *files_of(struct cluster_facts *facts)
{
	if (!facts->files_tried)
		facts->files_found = slurm_config_read_files(&facts->files);
	facts->files_tried = true;
	return facts->files_found ? &facts->files : NULL;
}

static const struct words *ask_config(struct cluster_facts *facts, const char *remote)
{
	return answers_ask(&facts->answers, "scontrol show config", remote, NULL);
}

static const struct settings *identity_from(struct cluster_facts *facts, const struct words *config)
{
	static const struct {
		enum setting setting;
		const char *key;
	} keys[] = {{SETTING_CLUSTER_NAME, "ClusterName"}, {SETTING_SLURM_USER, "SlurmUser"}};

	for (size_t i = 0; config && i < COUNT_OF(keys); i++) {
		if (facts->identity.text[keys[i].setting])
			continue;
		struct shown value = slurm_config_value(config, keys[i].key);

		/* scontrol prints "slurm(64030)". */
		value.text[strcspn(value.text, "(")] = '\0';
		if (*value.text)
			settings_set_default(&facts->identity, keys[i].setting, value.text);
	}
	return &facts->identity;
}

const char *cluster_facts_name_in_file(struct cluster_facts *facts)
{
	return files_of(facts) ? identity_from(facts, &facts->files)->text[SETTING_CLUSTER_NAME]
			       : NULL;
}

const struct settings *cluster_facts_identity(struct cluster_facts *facts)
{
	return identity_from(facts, files_of(facts) ? &facts->files : ask_config(facts, ""));
}

bool cluster_facts_is_local(struct cluster_facts *facts, const char *cluster)
{
	if (!cluster || !*cluster)
		return true;
	const char *const told = cluster_facts_identity(facts)->text[SETTING_CLUSTER_NAME];
	const char *const local = told ? told : facts->given_name;

	return local ? strcasecmp(cluster, local) == 0 : facts->only_the_default;
}

const char *cluster_facts_remote_name(struct cluster_facts *facts, const char *cluster)
{
	return cluster_facts_is_local(facts, cluster) ? "" : cluster;
}

const struct words *cluster_facts_config(struct cluster_facts *facts, const char *cluster,
					 bool from_controller)
{
	const char *const remote = cluster_facts_remote_name(facts, cluster);

	if (!*remote && !from_controller && files_of(facts))
		return &facts->files;
	/* With no Slurm here to name the local cluster, none will answer for another. */
	return *remote && !facts->identity.text[SETTING_CLUSTER_NAME] ? NULL
								      : ask_config(facts, remote);
}

const struct words *cluster_facts_partitions(struct cluster_facts *facts, const char *cluster)
{
	return answers_ask(&facts->answers, "scontrol --all --oneliner show partition",
			   cluster_facts_remote_name(facts, cluster), NULL);
}

static amount longest_overrun_in(const struct words *lines)
{
	amount most = 0;

	for (size_t i = 0; lines && i < lines->count; i++) {
		amount allowed;

		if (span_parse_limit(shown_for(lines->items[i], "OverTimeLimit").text, &allowed))
			most = larger(most, allowed);
	}
	return most;
}

amount cluster_facts_longest_overrun(struct cluster_facts *facts, const char *cluster)
{
	const struct words *const config = cluster_facts_config(facts, cluster, false);
	/* The files have the partitions' keys too, but the controller lists them apart. */
	const struct words *const partitions =
		config && config != &facts->files ? cluster_facts_partitions(facts, cluster) : NULL;

	return larger(longest_overrun_in(config), longest_overrun_in(partitions));
}

const char *cluster_facts_partition(struct cluster_facts *facts, const char *cluster,
				    const char *partition)
{
	return line_with(cluster_facts_partitions(facts, cluster), "PartitionName", partition);
}

static amount size_in(struct shown shown)
{
	amount size = UNKNOWN;

	return size_parse(shown.text, MIB, &size) ? if_positive(size) : UNKNOWN;
}

amount cluster_facts_most_memory(struct cluster_facts *facts, const char *cluster, const char *line,
				 const char *key)
{
	/* A partition's limit of either kind replaces the cluster's. */
	if (known(size_in(shown_for(line, "MaxMemPerCPU"))) ||
	    known(size_in(shown_for(line, "MaxMemPerNode"))))
		return size_in(shown_for(line, key));
	const struct words *const config = cluster_facts_config(facts, cluster, true);

	return config ? size_in(slurm_config_value(config, key)) : UNKNOWN;
}

bool cluster_facts_gives_whole_nodes(struct cluster_facts *facts, const char *cluster,
				     const char *line)
{
	const struct words *const config = cluster_facts_config(facts, cluster, false);

	/* From 26.05, the second key replaces the first. */
	return shown_list_holds(line, "OverSubscribe", "EXCLUSIVE") ||
	       shown_list_holds(line, "Exclusive", "NODE") ||
	       shown_list_holds(line, "Exclusive", "TOPO") ||
	       (config && strcasestr(slurm_config_value(config, "SelectType").text, "linear"));
}

static struct site_facts learn(struct cluster_facts *facts, const char *cluster,
			       const char *partition)
{
	struct site_facts learnt = SITE_FACTS_UNKNOWN;
	const struct words *const config =
		*partition ? NULL : cluster_facts_config(facts, cluster, false);
	const char *const line =
		*partition ? cluster_facts_partition(facts, cluster, partition) : NULL;

	if (config)
		slurm_config_tell_measuring(config, &learnt);
	if (line) {
		learnt.most_memory_per_cpu =
			cluster_facts_most_memory(facts, cluster, line, "MaxMemPerCPU");
		learnt.gives_whole_nodes = cluster_facts_gives_whole_nodes(facts, cluster, line)
						   ? ANSWER_YES
						   : ANSWER_NO;
	}
	return learnt;
}

static struct site_facts recall(struct cluster_facts *facts, const char *cluster,
				const char *partition)
{
	for (size_t i = 0; i < facts->learnt.count; i++)
		if (strcmp(facts->learnt.items[i].partition, partition) == 0 &&
		    strcmp(facts->learnt.items[i].cluster, cluster) == 0)
			return facts->learnt.items[i].facts;
	const struct site_facts learnt = learn(facts, cluster, partition);

	*LIST_ADD(&facts->learnt) =
		(struct learnt_facts){alloc_text(cluster), alloc_text(partition), learnt};
	return learnt;
}

struct site_facts cluster_facts_for_job(struct cluster_facts *facts, const struct job *job,
					bool with_measuring)
{
	const char *const cluster = job->cluster ? job->cluster : "";
	struct site_facts all = with_measuring ? recall(facts, cluster, "") : SITE_FACTS_UNKNOWN;

	if (job->allocated.cpus > job_cpus_asked_for(job) && job->partition && *job->partition) {
		const struct site_facts added = recall(facts, cluster, job->partition);

		all.most_memory_per_cpu = added.most_memory_per_cpu;
		all.gives_whole_nodes = added.gives_whole_nodes;
	}
	return all;
}

void cluster_facts_free(struct cluster_facts *facts)
{
	for (size_t i = 0; i < facts->learnt.count; i++) {
		free(facts->learnt.items[i].cluster);
		free(facts->learnt.items[i].partition);
	}
	free(facts->learnt.items);
	free(facts->limits);
	answers_free(&facts->answers);
	words_free(&facts->files);
	settings_free(&facts->identity);
}
