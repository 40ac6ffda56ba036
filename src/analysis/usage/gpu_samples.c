#include "analysis/usage/gpu_samples.h"

#include "analysis/usage/steps.h"
#include "base/scan.h"

/* The samples of several processes on one GPU can add up to a little over 100. */
#define MOST_OF_ONE_GPU 110

amount job_gpus_in_use(const struct job *job)
{
	return job->gpu_kind.shared && job->started && unknown_or_zero(job->allocated.gpus)
		       ? or_else(job_nodes(job), 1)
		       : job->allocated.gpus;
}

bool has_mig_slices(const struct job *job)
{
	const char *const type = job->gpu_kind.type;

	/* A profile's number has one digit and starts a word: "a10g" and "a100_80g" are whole GPUs.
	 */
	for (const char *at = type; *at; at++)
		if ((at == type || strchr("._-", at[-1])) && is_digit(at[0]) && at[1] == 'g' &&
		    (is_digit(at[2]) || strchr("._-", at[2])))
			return true;
	return strcasestr(type, "mig") != NULL;
}

/* More than one GPU's worth, or use by each task; unless the tasks had to share GPUs. */
static bool shows_several_gpus_of_a_node(const struct job *job, const struct step *step)
{
	const amount nodes = or_else(step->allocated.nodes, or_else(job_nodes(job), 1));
	const amount tasks = step_tasks(job, step);

	return tasks <= job->allocated.gpus && (step->gpu_use > MOST_OF_ONE_GPU * nodes ||
						(tasks > nodes && step->least_gpu_use > 0));
}

enum answer samples_are_of_last_gpu(const struct job *job)
{
	const amount nodes = or_else(job_nodes(job), 1);
	const enum gpu_release release = job->gpu_kind.release;

	if (unknown_or_at_most(job->allocated.gpus, nodes) || release == GPU_RELEASE_OLDER ||
	    release == GPU_RELEASE_MENDED)
		return ANSWER_NO;
	for (size_t i = 0; i < job->step_count; i++)
		if (shows_several_gpus_of_a_node(job, JOB_STEP(job, i)))
			return ANSWER_NO;
	return release == GPU_RELEASE_LAST_ONLY ? ANSWER_YES : ANSWER_UNKNOWN;
}

bool gpu_samples_mislead(const struct job *job, amount peak, amount memory)
{
	const struct gpu_kind *const kind = &job->gpu_kind;

	if (samples_are_of_last_gpu(job) == ANSWER_YES)
		return true;
	if (peak != 0)
		return false;
	/* MPS's server does the work of its clients. */
	if (has_mig_slices(job) || kind->shared)
		return true;
	/* A slice shows memory and no use, and so may be any GPU of unknown type. */
	return memory > 0 ? !*kind->type : !kind->measured;
}

amount gpus_busy_at_most(const struct job *job, amount steps_at_once)
{
	amount throughout = 0;
	amount all = 0;
	amount most = 0;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		const amount use =
			step->id == STEP_EXTERN ? or_else(step->gpu_use, 0) : step->gpu_use;

		*(step_spans_job(step) ? &throughout : &all) += use;
		most = step_spans_job(step) ? most : larger(most, use);
	}
	if (known(all) && known(steps_at_once))
		all = smaller(all, most * larger(steps_at_once, 1));
	return (throughout + all) / 100;
}

size_t step_with_gpuless_task(const struct job *job)
{
	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);

		if (step->id >= 0 && step->least_gpu_use == 0 && step->gpu_use > 0 &&
		    step->tasks > 1 &&
		    step->tasks == or_else(if_positive(step->allocated.gpus), job->allocated.gpus))
			return i;
	}
	return NO_STEP;
}
