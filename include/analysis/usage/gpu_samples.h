/* What Slurm's samples of GPU use can show, and where they cannot be believed. */
#ifndef JEFF_ANALYSIS_USAGE_GPU_SAMPLES_H
#define JEFF_ANALYSIS_USAGE_GPU_SAMPLES_H

#include "slurm/job.h"
#include "slurm/site_facts.h"

/* Those that it had to itself, or else one on each node if it had shards or MPS. */
amount job_gpus_in_use(const struct job *job);
/* The type has a profile, as in "1g.10gb" or "a100_3g", or the word "mig". */
bool has_mig_slices(const struct job *job);
/* Whether its figures are those of only one GPU on each node, which had several. */
enum answer samples_are_of_last_gpu(const struct job *job);
/* `peak` and `memory` are the highest of its steps. */
bool gpu_samples_mislead(const struct job *job, amount peak, amount memory);
/* The most GPUs that can have been fully busy at one time; unknown if a step has no figure. */
amount gpus_busy_at_most(const struct job *job, amount steps_at_once);
/* A step with a GPU for each task, of which one task used none while others did; or NO_STEP. */
size_t step_with_gpuless_task(const struct job *job);

#endif
