#include "view/seff_block.h"

#include "analysis/phrase.h"
#include "analysis/usage/request_form.h"
#include "analysis/usage/steps.h"
#include "base/text.h"
#include "slurm/job_id.h"

/* The block's figures, each already 0 in place of unknown if seff is being imitated. */
struct figures {
	amount cpus;
	amount nodes;
	amount elapsed;
	amount cpu_used;
	amount cpu_time;
	amount cpu_efficiency;
	amount memory_used;
	amount memory;
	amount memory_efficiency;
};

static struct figures figures_of(const struct assessment *assessment, bool exact)
{
	const struct job *const job = assessment->job;
	const struct usage *const usage = &assessment->usage;
	const amount blank = exact ? 0 : UNKNOWN;
	const amount one = exact || !job->started ? 1 : UNKNOWN;

	return (struct figures){
		.cpus = or_else(if_positive(job->allocated.cpus), one),
		.nodes = job->started ? or_else(if_positive(job_nodes(job)), one) : 1,
		.elapsed = or_else(job->elapsed, exact ? job->runaway_for : UNKNOWN),
		.cpu_used = or_else(round_nearest(usage->total_cpu), blank),
		.cpu_time = or_else(usage->cpu_time, blank),
		.cpu_efficiency = or_else(usage->cpu_efficiency, blank),
		.memory_used = or_else(usage->memory_used, blank),
		.memory = or_else(usage->allocated_memory, blank),
		.memory_efficiency = or_else(usage->memory_efficiency, blank),
	};
}

static void add_name(struct buffer *out, const char *name)
{
	text_add_visible(out, name ? name : "unknown");
}

static void add_id(struct buffer *out, const struct job *job, bool raw)
{
	struct buffer id = {0};

	if (raw && job->id)
		buffer_add_number(&id, job->id);
	else
		job_id_add(&id, job);
	add_name(out, id.length ? buffer_text(&id) : NULL);
	buffer_free(&id);
}

static void add_heading(struct buffer *out, const struct job *job, bool exact)
{
	buffer_add(out, "Job ID: ");
	add_id(out, job, true);
	if (job->array_id) {
		buffer_add(out, "\nArray Job ID: ");
		add_id(out, job, false);
	}
	buffer_add(out, "\nCluster: ");
	add_name(out, job->cluster);
	buffer_add(out, "\nUser/Group: ");
	add_name(out, job->user);
	buffer_add_char(out, '/');
	add_name(out, job->group);
	buffer_add(out, "\nState: ");
	add_name(out, state_name(job->state));
	const bool ended = exact ? job->state != STATE_PENDING && job->state != STATE_RUNNING
				 : !state_is_unfinished(job->state);
	if (ended && (exact || known(job->ending.code)))
		phrase(out, " (exit code {n})", or_else(job->ending.code, 0));
	buffer_add_char(out, '\n');
}

static bool is_per_core(const struct assessment *assessment)
{
	return assessment->job->requested_memory_per == PER_CPU ||
	       (assessment->job->requested_memory_per == PER_JOB &&
		memory_form(assessment) == PER_CPU);
}

static void add_efficiencies(struct buffer *out, const struct assessment *assessment,
			     const struct figures *figures)
{
	const bool per_core = is_per_core(assessment) && figures->memory > 0;
	const amount share = figures->memory / (per_core ? figures->cpus : figures->nodes);

	phrase(out, "CPU Utilized: {clock}\nCPU Efficiency: {%%}", figures->cpu_used,
	       figures->cpu_efficiency);
	if (known(figures->cpu_time))
		phrase(out, " of {clock} core-walltime", figures->cpu_time);
	phrase(out,
	       "\nJob Wall-clock time: {clock}\nMemory Utilized: {size}\nMemory Efficiency: {%%}",
	       figures->elapsed, figures->memory_used, figures->memory_efficiency);
	if (known(figures->memory))
		phrase(out, " of {size}", figures->memory);
	if (known(share))
		phrase(out, per_core ? " ({size}/core)" : " ({size}/node)", share);
	buffer_add_char(out, '\n');
}

void seff_block_add(struct buffer *out, const struct assessment *assessment, bool exact)
{
	const struct job *const job = assessment->job;
	const size_t index = assessment->usage.largest_step;
	const struct step *const largest = index == NO_STEP ? NULL : JOB_STEP(job, index);
	const struct figures figures = figures_of(assessment, exact);

	add_heading(out, job, exact);
	if (figures.cpus == 1)
		buffer_add(out, "Cores: 1\n");
	else if (!known(figures.nodes) && known(figures.cpus))
		phrase(out, "Cores: {n}\n", figures.cpus);
	else
		phrase(out, "Nodes: {n}\nCores per node: {n}\n", figures.nodes,
		       round_down(figures.cpus / figures.nodes));
	if (job->state == STATE_PENDING) {
		buffer_add(out, "Efficiency not available for jobs in the PENDING state.\n");
		return;
	}
	add_efficiencies(out, assessment, &figures);
	if (exact && largest && largest->memory.most > largest->mean_memory &&
	    largest->mean_memory > 0)
		phrase(out,
		       "The task which had the largest memory consumption differs by {%%} from the "
		       "average task max "
		       "memory consumption\n",
		       percent_of(largest->memory.most, largest->mean_memory));
	if (job->state == STATE_RUNNING && (exact || !assessment->usage.live))
		buffer_add(out, "WARNING: Efficiency statistics can only be obtained after the job "
				"has ended as seff tool "
				"is based on the accounting database data.\n");
}

/* Like seff's, the values leave out Ntasks, and programs read them by position. */
void seff_block_add_debug(struct buffer *out, const struct assessment *assessment)
{
	const struct job *const job = assessment->job;
	const struct figures figures = figures_of(assessment, true);
	const char *const names[] = {job->user, job->group, state_name(job->state), job->cluster};

	buffer_add(out, "Slurm data: JobID ArrayJobID User Group State Clustername Ncpus Nnodes "
			"Ntasks Reqmem PerNode Cput "
			"Walltime Mem ExitStatus\nSlurm data: ");
	add_id(out, job, true);
	buffer_add_char(out, ' ');
	if (job->array_id)
		add_id(out, job, false);
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		buffer_add_char(out, ' ');
		add_name(out, names[i]);
	}
	phrase(out, " {n} {n} {n} {n} {n} {n} ", figures.cpus, figures.nodes,
	       or_else(job->requested_total_memory / KIB, 0), !is_per_core(assessment),
	       figures.cpu_used, figures.elapsed);
	buffer_printf(out, "%.15g %.0f\n\n", figures.memory_used / KIB,
		      or_else(job->ending.code, 0));
}
