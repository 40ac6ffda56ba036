/* The keys of slurm.conf, cgroup.conf and gres.conf that bear on jeff, from the files or from
 * scontrol. */
#ifndef JEFF_SOURCE_FACTS_SLURM_CONFIG_H
#define JEFF_SOURCE_FACTS_SLURM_CONFIG_H

#include "base/words.h"
#include "slurm/site_facts.h"
#include "source/facts/answers.h"

/* `config` is lines of "Key=Value", or "Partition Key=Value" for a key of any partition's. False if
 * no slurm.conf can be opened. */
bool slurm_config_read_files(struct words *config);
/* Empty if no line gives it. The last line counts. */
struct shown slurm_config_value(const struct words *config, const char *key);
/* Sets all but what depends on the partition. */
void slurm_config_tell_measuring(const struct words *config, struct site_facts *facts);
/* Whether gres.conf names only plugins that measure GPUs. scontrol does not tell. */
bool slurm_config_measures_gpus(const struct words *config);
/* Whether the limits of QOS and associations apply. */
bool slurm_config_enforces_limits(const struct words *config);
/* Whether a script of the site's may change or refuse any request. */
bool slurm_config_has_own_rules(const struct words *config);

#endif
