/* What a job's GPUs did, and what to ask for instead. */
#include "analysis/findings/remarks.h"
#include "analysis/phrase.h"
#include "analysis/usage/gpu_samples.h"
#include "analysis/usage/idleness.h"
#include "analysis/usage/outcome.h"
#include "analysis/usage/steps.h"
#include "slurm/jobstats.h"

enum { GPUS_LISTED = 16 };

static void add_remedy_for_low_use(const struct assessment *assessment, struct buffer *out)
{
	/* That finding follows, with another remedy. */
	if (!has_starved_gpus(assessment) ||
	    policy_ignores(assessment->policy, assessment->job, FINDING_STARVED_GPUS))
		buffer_add(out, "; check that the program really runs on a GPU, and if so ask for "
				"a smaller one or none");
}

/* Memory that is asked for by the GPU goes with the GPUs that are given up. */
static void add_ask_for(const struct assessment *assessment, amount needed, struct buffer *out)
{
	phrase(out, job_nodes(assessment->job) > 1 ? "ask for {n} in all" : "ask for {n}", needed);
	if (assessment->submission.memory_per == PER_GPU)
		buffer_add(out, " (with --mem-per-gpu raised to keep the total)");
}

static void describe_fewer_gpus(const struct assessment *assessment, amount needed,
				struct buffer *out)
{
	const struct usage *const usage = &assessment->usage;

	phrase(out,
	       "the highest samples add up to {x} of {n} GPUs in use, so the work would fit on "
	       "{n}; ",
	       gpus_busy_at_most(assessment->job, usage->peaks.steps_at_once), usage->gpus, needed);
	add_ask_for(assessment, needed, out);
	phrase(out,
	       usage->gpu_memory > 0 ? ", if its {size} of GPU memory fits too"
				     : ", if the data fits too",
	       usage->gpu_memory);
}

static void describe_proof(const struct assessment *assessment, struct idle_gpus idle,
			   struct buffer *out)
{
	const struct usage *const usage = &assessment->usage;

	if (idle.proof == GPUS_SOME_UNUSED) {
		phrase(out, "{n} of {n} did no work; make the program use them all, or ",
		       usage->unused_gpus, usage->unused_gpus + idle.needed);
		add_ask_for(assessment, idle.needed, out);
	} else if (idle.proof == GPUS_LOW_MEAN) {
		phrase(out, "mean use was only {%}", usage->gpu_efficiency);
		add_remedy_for_low_use(assessment, out);
	} else if (idle.proof == GPUS_FIT_ON_FEWER) {
		describe_fewer_gpus(assessment, idle.needed, out);
	} else if (idle.proof == GPUS_TASK_WITHOUT) {
		const size_t step = step_with_gpuless_task(assessment->job);

		buffer_add(out, "a task of ");
		phrase_add_step(out, JOB_STEP(assessment->job, step));
		buffer_add(out,
			   " never used a GPU; give each task its own with --gpus-per-task=1, or ");
		add_ask_for(assessment, idle.needed, out);
	} else if (idle.proof == GPUS_WITHOUT_CPU_WORK) {
		buffer_add(out, "the job hardly used a CPU, so it cannot have kept a GPU at work; "
				"hold one only while there is work for it");
	} else if (usage->gpu_peak > 0) {
		phrase(out, "no sample was above {%} use", usage->gpu_peak);
		add_remedy_for_low_use(assessment, out);
	} else if (usage->gpu_memory > 0) {
		phrase(out,
		       "the job held {size} of GPU memory, but no sample showed any use; hold a "
		       "GPU only while there is work for it",
		       usage->gpu_memory);
	} else {
		buffer_add(out, "no sample showed any use or any GPU memory; check that the "
				"program was built for GPUs, or ask for none");
	}
}

void describe_idle_gpus(const struct assessment *assessment, struct buffer *out)
{
	const struct idle_gpus idle = idle_gpus_of(assessment);

	if (!known(idle.share)) {
		phrase(out,
		       "perhaps, as the highest samples show only {%} use across {n} GPUs; but "
		       "Slurm 23.11 and 24.05.0 record only one GPU of a node, so check with "
		       "nvidia-smi before you ask for fewer",
		       assessment->usage.gpu_peak, assessment->usage.gpus);
		return;
	}
	describe_proof(assessment, idle, out);
	if (known(assessment->usage.gpu_peak) && !gpus_were_judged(assessment))
		buffer_add(out, "; on Slurm 23.11 or 24.05.0, which record only one GPU of a node, "
				"check with nvidia-smi first");
}

void describe_starved_gpus(const struct assessment *assessment, struct buffer *out)
{
	const struct usage *const usage = &assessment->usage;

	if (known(usage->gpu_efficiency))
		phrase(out, "mean use was only {%}", usage->gpu_efficiency);
	else
		phrase(out, "no sample was above {%} use", usage->gpu_peak);
	phrase(out,
	       " while {x} of {n} CPU{s} were busy, so the CPUs probably held the GPU back; try "
	       "{n} CPUs, with more threads or workers to load the data",
	       busy_cpus(assessment), usable_cpus(assessment), 2 * usable_cpus(assessment));
}

static void add_each_gpu(const struct jobstats *summary, struct buffer *out)
{
	struct buffer list = {0};
	size_t count = 0;
	amount measured = 0;

	for (const struct jobstats_node *node = summary->items;
	     node < summary->items + summary->count; node++) {
		measured += or_else(node->gpus_measured, 0);
		for (size_t i = 0; (amount)i < node->gpus_measured && i < JOBSTATS_GPUS_LISTED &&
				   count < GPUS_LISTED;
		     i++)
			phrase(&list, count++ ? ", {%}" : "{%}", (amount)node->gpu_uses[i]);
	}
	if (count > 1)
		buffer_printf(out, " (%s%s)", buffer_text(&list),
			      measured > (amount)count ? ", ..." : "");
	buffer_free(&list);
}

static void add_smaller_gpu(const struct assessment *assessment, const struct jobstats *summary,
			    struct buffer *out)
{
	const amount below = assessment->policy->smaller_gpu_below;
	amount fullest = UNKNOWN;
	amount capacity = UNKNOWN;

	for (size_t i = 0; i < summary->count; i++) {
		fullest = larger(fullest, summary->items[i].fullest_gpu);
		capacity = smaller(capacity, summary->items[i].smallest_gpu);
	}
	if (assessment->usage.gpu_efficiency < below && assessment->usage.unused_gpus == 0 &&
	    !has_starved_gpus(assessment) && !has_mig_slices(assessment->job) &&
	    percent_of(fullest, capacity) < below && ran_to_its_end(assessment) &&
	    can_be_sized(assessment) && !assessment->job->gpu_kind.shared &&
	    !policy_ignores(assessment->policy, assessment->job, FINDING_IDLE_GPUS))
		phrase(out,
		       "; none held more than {size} of its {size}, so a smaller GPU or a MIG "
		       "slice would do",
		       fullest, capacity);
}

static const char *why_use_is_unknown(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;

	if (has_mig_slices(job))
		return "the use of a MIG slice cannot be measured";
	if (!known(job_top_gpu_sample(job)))
		return "use was not recorded";
	if (samples_are_of_last_gpu(job) == ANSWER_YES)
		return "use was not recorded, as this release of Slurm keeps it for only one GPU "
		       "of a node";
	if (assessment->usage.gpu_memory > 0 || job->gpu_kind.shared)
		return "use was not recorded, as happens with MIG and MPS";
	if (job->elapsed < assessment->policy->min_elapsed)
		return "use was not recorded in so short a run";
	return "Slurm shows no use, which means either idle or not measured, so check with "
	       "nvidia-smi";
}

void describe_gpus(const struct assessment *assessment, struct buffer *out)
{
	const struct usage *const usage = &assessment->usage;
	struct jobstats summary;

	if (unknown_or_zero(usage->gpus))
		return;
	jobstats_decode(assessment->job->jobstats, &summary);
	phrase(out,
	       assessment->job->gpu_kind.shared ? "{n} shared with other jobs" : "{n} allocated",
	       usage->gpus);
	if (known(usage->gpu_efficiency)) {
		phrase(out, ", {%} mean use", usage->gpu_efficiency);
		add_each_gpu(&summary, out);
		if (usage->gpus_with_mean < usage->gpus)
			phrase(out, " of the {n} measured", usage->gpus_with_mean);
	}
	if (known(usage->gpu_peak)) {
		phrase(out, ", {%} peak use", usage->gpu_peak);
		buffer_add(out, usage->gpus > 1 ? " across them" : "");
		buffer_add(out, " (the highest sample, not a mean");
		buffer_add(out, samples_are_of_last_gpu(assessment->job) == ANSWER_UNKNOWN &&
						!known(usage->gpu_efficiency)
					? ", and perhaps of one GPU alone)"
					: ")");
	}
	if (usage->gpu_memory > 0)
		phrase(out, ", {size} peak memory", usage->gpu_memory);
	if (*assessment->job->gpu_kind.type)
		buffer_printf(out, ", of type %s", assessment->job->gpu_kind.type);
	if (!known(usage->gpu_efficiency) && !known(usage->gpu_peak))
		buffer_printf(out, "; %s", why_use_is_unknown(assessment));
	add_smaller_gpu(assessment, &summary, out);
	jobstats_free(&summary);
}
