#include "analysis/groups/waste.h"

#include "analysis/usage/idleness.h"
#include "analysis/usage/outcome.h"
#include "analysis/usage/request_form.h"
#include "analysis/usage/session.h"

const enum remark_id blaming_findings[BLAME_COUNT] = {
	[BLAME_OUT_OF_MEMORY] = REMARK_OUT_OF_MEMORY,
	[BLAME_SIGNAL] = REMARK_SIGNAL,
	[BLAME_FAILED] = REMARK_FAILED,
	[BLAME_STEP_FAILED] = REMARK_STEP_FAILED,
	[BLAME_TIMEOUT] = REMARK_TIMEOUT,
	[BLAME_IDLE_NODES] = REMARK_IDLE_NODES,
	[BLAME_IDLE_GPUS] = REMARK_IDLE_GPUS,
	[BLAME_STARVED_GPUS] = REMARK_STARVED_GPUS,
	[BLAME_IDLE_CPUS] = REMARK_IDLE_CPUS,
	[BLAME_UNEVEN_TASKS] = REMARK_UNEVEN_TASKS,
	[BLAME_SPARE_MEMORY] = REMARK_SPARE_MEMORY,
};

/* A job whose allocation is being shared out among its findings. */
struct reckoning {
	const struct assessment *assessment;
	const struct findings *findings;
	struct waste *waste;
	/* The allocation, less what a failure has taken. */
	struct wasted left;
	/* Where a site weighs GPUs, they are most of the bill. */
	bool billed_for_gpus;
};

bool lacks_running_steps(const struct job *job)
{
	for (size_t i = 0; state_is_unfinished(job->state) && i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);

		if (step->open && !step->live && step->id != STEP_EXTERN)
			return true;
	}
	return false;
}

amount allocated_gpu_seconds(const struct assessment *assessment)
{
	/* The record does not say what part of a GPU a shard is. */
	if (assessment->job->gpu_kind.shared && unknown_or_zero(assessment->job->allocated.gpus))
		return UNKNOWN;
	return or_else(if_positive(job_gpu_seconds(assessment->job)),
		       assessment->usage.gpus * assessment->job->elapsed);
}

static bool has(const struct reckoning *reckoning, enum blame finding)
{
	return findings_include(reckoning->findings, blaming_findings[finding]);
}

static amount as_share(amount value)
{
	return value > 1 ? 1 : not_negative(value);
}

static void add_wasted(struct wasted *sum, struct wasted part)
{
	sum->cpu = sum_known(sum->cpu, if_positive(part.cpu));
	sum->gpu = sum_known(sum->gpu, if_positive(part.gpu));
	sum->billing = sum_known(sum->billing, if_positive(part.billing));
}

/* The shares are of what is left. */
static void blame(struct reckoning *reckoning, enum blame finding, amount cpu_share,
		  amount gpu_share)
{
	struct waste *const waste = reckoning->waste;
	const struct wasted *const left = &reckoning->left;
	const struct wasted part = {left->cpu * cpu_share, left->gpu * gpu_share,
				    left->billing *
					    (reckoning->billed_for_gpus ? gpu_share : cpu_share)};

	waste->by[finding] = part;
	add_wasted(&waste->all, part);
}

static amount share_of_step(const struct job *job, const struct step *step)
{
	const amount cpus = or_else(if_positive(step->allocated.cpus), job->allocated.cpus);

	return or_else(cpus * step->elapsed / if_positive(job_cpu_seconds(job)), 0);
}

/* A failed job loses all but the steps that completed; one that completed, the steps that failed.
 */
static amount lost_share(const struct assessment *assessment)
{
	const struct job *const job = assessment->job;
	const size_t killed = step_out_of_memory(assessment);
	const bool failed = job->state == STATE_FAILED || job->state == STATE_OUT_OF_MEMORY ||
			    (killed != NO_STEP && step_spans_job(JOB_STEP(job, killed)));
	amount completed = 0;
	amount lost = 0;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);

		if (step_spans_job(step))
			continue;
		if (step->state == STATE_COMPLETED)
			completed += share_of_step(job, step);
		else if (i == killed || step->state == STATE_FAILED ||
			 step->state == STATE_OUT_OF_MEMORY)
			lost += share_of_step(job, step);
	}
	return as_share(failed ? larger(lost, 1 - completed) : lost);
}

/* Returns the share of the allocation that is not lost. */
static amount blame_failure(struct reckoning *reckoning)
{
	for (enum blame failure = 0; failure <= BLAME_STEP_FAILED; failure++) {
		if (!has(reckoning, failure))
			continue;
		const amount lost = lost_share(reckoning->assessment);

		blame(reckoning, failure, lost, lost);
		reckoning->left.cpu *= 1 - lost;
		reckoning->left.gpu *= 1 - lost;
		reckoning->left.billing *= 1 - lost;
		return 1 - lost;
	}
	return 1;
}

/* MPI that was started outside srun keeps the first node busy too. If that was idle, so were all.
 */
static bool unseen_nodes_were_idle(const struct assessment *assessment)
{
	const amount seen =
		assessment->job->allocated.cpus - assessment->usage.peaks.idle_node_cpus;
	const amount usable = has_second_threads(assessment) ? seen / 2 : seen;

	return busy_cpus(assessment) < part_of(assessment->policy->idle_cpus_below, usable) &&
	       !is_incomplete(assessment);
}

/* The finding that blames the CPUs that the job could have used, or BLAME_COUNT. */
static enum blame finding_for_idle_cpus(const struct reckoning *reckoning)
{
	const struct assessment *const assessment = reckoning->assessment;

	if (has(reckoning, BLAME_IDLE_NODES) && unseen_nodes_were_idle(assessment))
		return BLAME_IDLE_NODES;
	if (has(reckoning, BLAME_IDLE_CPUS))
		return BLAME_IDLE_CPUS;
	/* It is reported in place of idle-cpus. */
	if (has(reckoning, BLAME_UNEVEN_TASKS) && has_idle_cpus(assessment) &&
	    !shows_idle_cpus(assessment) && !ran_out_of_memory(assessment))
		return BLAME_UNEVEN_TASKS;
	/* One that was busy may have saved its work, as many long simulations do. */
	if (has(reckoning, BLAME_TIMEOUT) && can_be_sized(assessment) &&
	    (may_have_hung(assessment) ||
	     (sat_idle_until_limit(assessment) && !is_incomplete(assessment))))
		return BLAME_TIMEOUT;
	return BLAME_COUNT;
}

/* Returns the share of the CPUs of which it is not known whether they were used. */
static amount blame_cpus(struct reckoning *reckoning)
{
	const struct assessment *const assessment = reckoning->assessment;
	const struct usage *const usage = &assessment->usage;
	const enum blame finding = finding_for_idle_cpus(reckoning);
	const amount cpus = usage->cpu_time / assessment->job->elapsed;
	const amount unused = as_share(1 - usage->total_cpu / usage->cpu_time);
	const amount added = got_cpus_for_memory(assessment)
				     ? smaller(as_share(1 - usable_cpus(assessment) / cpus), unused)
				     : 0;
	const amount idle = as_share(1 - busy_cpus(assessment) / usable_cpus(assessment));

	if (finding != BLAME_COUNT)
		blame(reckoning, finding, idle * (1 - added), 0);
	/* Of the CPUs that came with its memory, those that came with the part that it did not use.
	 */
	if (has(reckoning, BLAME_SPARE_MEMORY))
		blame(reckoning, BLAME_SPARE_MEMORY,
		      smaller(added, 1 - usage->node_memory_efficiency / 100), 0);
	if (finding != BLAME_COUNT)
		return 0;
	if (is_incomplete(assessment))
		return unused;
	return has_idle_nodes(assessment) ? smaller(usage->peaks.idle_node_cpus / cpus, unused) : 0;
}

static void blame_gpus(struct reckoning *reckoning)
{
	const struct usage *const usage = &reckoning->assessment->usage;

	if (has(reckoning, BLAME_IDLE_GPUS))
		blame(reckoning, BLAME_IDLE_GPUS, 0,
		      as_share(idle_gpus_of(reckoning->assessment).share));
	else if (has(reckoning, BLAME_STARVED_GPUS) && gpus_were_judged(reckoning->assessment))
		blame(reckoning, BLAME_STARVED_GPUS, 0,
		      as_share(1 - or_else(usage->gpu_efficiency, usage->gpu_peak) / 100));
}

static amount none_if_judged(amount allocated, bool judged)
{
	return allocated > 0 && judged ? 0 : UNKNOWN;
}

void waste_of(const struct assessment *assessment, const struct findings *findings,
	      struct waste *waste)
{
	const struct job *const job = assessment->job;
	const struct usage *const usage = &assessment->usage;
	const bool has_cpu = known(usage->total_cpu) && !lacks_running_steps(job);
	const bool has_gpu = usage->gpus > 0 && gpus_were_judged(assessment);
	struct reckoning reckoning = {
		assessment,
		findings,
		waste,
		{usage->cpu_time, allocated_gpu_seconds(assessment), job_billing_seconds(job)},
		usage->gpus > 0 && differ(job->billing, job->allocated.cpus)};

	*waste = (struct waste){.all = {UNKNOWN, UNKNOWN, UNKNOWN},
				.unmeasured_cpu = usage->cpu_time,
				.unmeasured_gpu = reckoning.left.gpu};
	if (!has_cpu || unknown_or_zero(usage->cpu_time))
		return;
	const bool all_lost = blame_failure(&reckoning) == 0;
	const amount unmeasured = all_lost ? 0 : or_else(blame_cpus(&reckoning), 0);
	/* However the rest was used, enough was seen to be busy that no finding would hold. */
	const bool cpu_judged = (1 - unmeasured) * 100 >= assessment->policy->idle_cpus_below;
	struct wasted *const all = &waste->all;

	if (!all_lost)
		blame_gpus(&reckoning);
	waste->unmeasured_cpu = reckoning.left.cpu * unmeasured;
	if (has_gpu || has(&reckoning, BLAME_IDLE_GPUS))
		waste->unmeasured_gpu *= 0;
	else
		waste->unmeasured_gpu = reckoning.left.gpu;
	all->cpu = or_else(all->cpu, none_if_judged(reckoning.left.cpu, cpu_judged));
	all->gpu = or_else(all->gpu, none_if_judged(reckoning.left.gpu, has_gpu));
	all->billing = or_else(all->billing,
			       none_if_judged(reckoning.left.billing,
					      reckoning.billed_for_gpus ? has_gpu : cpu_judged));
}

void waste_keep_only(struct waste *waste, enum remark_id finding)
{
	struct wasted *const all = &waste->all;

	/* Zero, or still unknown. */
	*all = (struct wasted){all->cpu * 0, all->gpu * 0, all->billing * 0};
	for (enum blame cause = 0; cause < BLAME_COUNT; cause++)
		if (blaming_findings[cause] == finding)
			add_wasted(all, waste->by[cause]);
		else
			waste->by[cause] = (struct wasted){0};
}
