#include "analysis/usage/session.h"

#include "analysis/usage/idleness.h"
#include "analysis/usage/outcome.h"
#include "base/scan.h"

static bool starts_with_any(const char *text, const char *const *starts, size_t count)
{
	for (size_t i = 0; text && i < count; i++) {
		const char *rest = text;

		if (scan_word(&rest, starts[i]) && !is_letter(*rest))
			return true;
	}
	return false;
}

/* Portals submit a script for each session. Open OnDemand's names may have hyphens for slashes. */
static bool is_named_as_session(const char *name)
{
	static const char *const starts[] = {"interactive",
					     "_interactive",
					     "sinteractive",
					     "interacti+",
					     "sys/dashboard",
					     "sys-dashboard",
					     "sys/dashb+",
					     "ondemand/sys/dashboard",
					     "ondemand-sys-dashboard",
					     "ondemand/+",
					     "OOD",
					     "spawner-jupyterhub",
					     "spawner-j+",
					     "jupyter",
					     "jupyterhub",
					     "jupyterlab",
					     "rstudio",
					     "vscode",
					     "code-server"};

	return starts_with_any(name, starts, COUNT_OF(starts));
}

/* srun and salloc name a job after its command. */
static bool is_named_as_shell(const char *name)
{
	static const char *const shells[] = {"bash", "zsh", "tcsh", "csh", "ksh", "fish"};

	for (size_t i = 0; name && i < COUNT_OF(shells); i++)
		if (strcmp(basename(name), shells[i]) == 0)
			return true;
	return false;
}

static bool was_submitted_as_session(const char *line)
{
	const size_t length = strcspn(line, " ");
	const char *const slash = memrchr(line, '/', length);
	const char *program = slash ? slash + 1 : line;

	return scan_word(&program, "salloc") ||
	       (scan_word(&program, "srun") && strstr(line, " --pty"));
}

bool is_session(const struct job *job)
{
	if (job->array_id)
		return false;
	if (job_has_step(job, STEP_INTERACTIVE) || is_named_as_session(job->name))
		return true;
	return !job_has_step(job, STEP_BATCH) &&
	       (is_named_as_shell(job->name) ||
		(job->submit_line && was_submitted_as_session(job->submit_line)));
}

/* Without use_interactive_step, salloc's shell stays on the login node and is no step. */
static bool started_nothing(const struct job *job)
{
	for (size_t i = 0; i < job->step_count; i++)
		if (JOB_STEP(job, i)->id != STEP_EXTERN)
			return false;
	return job->why_no_usage != NO_USAGE_NOT_PASTED && !job->seff.pasted &&
	       (job->step_count || (job->submit_line && strstr(job->submit_line, "salloc")));
}

/* A peak may be one short trial, so it counts as work only beside some use of a CPU. */
static bool may_have_used_gpus(const struct assessment *assessment)
{
	const struct usage *const usage = &assessment->usage;
	const struct policy *const policy = assessment->policy;

	if (known(usage->gpu_efficiency))
		return usage->gpu_efficiency >= policy->idle_gpus_below;
	return usage->gpu_peak >= policy->idle_gpus_below &&
	       unknown_or_at_least(busy_cpus(assessment), policy->idle_session_below / 100);
}

bool sat_idle_until_limit(const struct assessment *assessment)
{
	const struct policy *const policy = assessment->policy;
	const amount busy = busy_cpus(assessment);

	if (!timed_out(assessment) || !is_session(assessment->job) ||
	    may_have_used_gpus(assessment))
		return false;
	if (!known(busy))
		return started_nothing(assessment->job);
	return busy <
	       smaller(policy->waiting_below / 100,
		       part_of(policy->idle_session_below, or_else(usable_cpus(assessment), 1)));
}
