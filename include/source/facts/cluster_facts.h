/* What jeff knows about the cluster itself. Each fact is learnt once, when it is first needed. */
#ifndef JEFF_SOURCE_FACTS_CLUSTER_FACTS_H
#define JEFF_SOURCE_FACTS_CLUSTER_FACTS_H

#include "config/settings.h"
#include "slurm/job.h"
#include "slurm/site_facts.h"
#include "source/facts/answers.h"

/* A zeroed struct has learnt nothing. */
struct cluster_facts {
	struct answers answers;
	struct words files;
	bool files_tried;
	bool files_found;
	struct settings identity;
	/* For where Slurm does not name the local cluster: the name that jeff was given for it, or
	 * null; and whether no other was asked for. */
	const char *given_name;
	bool only_the_default;
	/* Whose limits some advice had to do without, or null. */
	const char *unlearnt;
	/* Some advice asks for more, at a site with rules of its own. */
	bool may_meet_own_rules;
	struct {
		struct learnt_facts *items;
		size_t count;
		size_t capacity;
	} learnt;
	/* The latest answers of job_limits_at(), and how many it has worked out. */
	struct learnt_limits *limits;
	size_t limits_count;
};

/* The ClusterName in slurm.conf, or null. It runs no command. */
const char *cluster_facts_name_in_file(struct cluster_facts *facts);
/* ClusterName and SlurmUser, as far as a file or scontrol tells. */
const struct settings *cluster_facts_identity(struct cluster_facts *facts);
/* Whether Slurm's commands here speak to that cluster, which may be null or empty for the local
 * one. */
bool cluster_facts_is_local(struct cluster_facts *facts, const char *cluster);
/* What to give answers_ask() for that cluster. */
const char *cluster_facts_remote_name(struct cluster_facts *facts, const char *cluster);
/* Its slurm_config lines, or null. With `from_controller`, all of them, as they stand now. */
const struct words *cluster_facts_config(struct cluster_facts *facts, const char *cluster,
					 bool from_controller);
/* The largest OverTimeLimit of the cluster or of any partition, as far as that is known; or 0. */
amount cluster_facts_longest_overrun(struct cluster_facts *facts, const char *cluster);
/* The partitions as scontrol shows them, one on a line; or null. */
const struct words *cluster_facts_partitions(struct cluster_facts *facts, const char *cluster);
/* That partition's line, or null. */
const char *cluster_facts_partition(struct cluster_facts *facts, const char *cluster,
				    const char *partition);
/* MaxMemPerCPU or MaxMemPerNode, from a partition's line or else from the cluster's settings. */
amount cluster_facts_most_memory(struct cluster_facts *facts, const char *cluster, const char *line,
				 const char *key);
/* For a partition's line. */
bool cluster_facts_gives_whole_nodes(struct cluster_facts *facts, const char *cluster,
				     const char *line);
/* `with_measuring` may be false where only the codes of findings are wanted, which do not depend on
 * it. */
struct site_facts cluster_facts_for_job(struct cluster_facts *facts, const struct job *job,
					bool with_measuring);
void cluster_facts_free(struct cluster_facts *facts);

#endif
