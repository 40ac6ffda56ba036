#include "output/rows/row.h"

void row_of_job(struct row *row, const struct job *job, uint32_t needs,
		const struct job_context *context)
{
	row->kind = ROW_JOB;
	row->part = (struct job_part){0};
	row->states = NULL;
	row->parent = NULL;
	row->step = NULL;
	row->node = NULL;
	row->findings.count = 0;
	assess(&row->assessment, job, needs, context);
	if (needs & NEED_FINDINGS)
		findings_of(&row->assessment, &row->findings);
	if (needs & NEED_TOTALS)
		totals_of(&row->assessment, &row->totals);
	if ((needs & NEED_TOTALS) && (needs & NEED_FINDINGS)) {
		waste_of(&row->assessment, &row->findings, &row->waste);
		totals_set_waste(&row->totals, &row->waste);
	}
	if (needs & NEED_ADVICE)
		requirement_of(&row->assessment, &row->requirement);
}

void row_of_step(struct row *row, const struct job *job, size_t step, uint32_t needs,
		 const struct policy *policy)
{
	row->own_step = *JOB_STEP(job, step);
	struct step *const own = &row->own_step;
	struct job *const as_job = &row->as_job;
	const bool whole_job = own->id == STEP_EXTERN || job->allocated.cpus == 1;

	*as_job = *job;
	as_job->steps = own;
	as_job->step_count = 1;
	as_job->name = own->name;
	as_job->node_list = own->node_list;
	as_job->state = own->state;
	as_job->ending = own->ending;
	as_job->start = own->start;
	as_job->end = own->end;
	as_job->elapsed = own->elapsed;
	as_job->energy = own->energy;
	as_job->time_limit = as_job->cpu_seconds = as_job->eligible = UNKNOWN;
	as_job->counted_cpu = as_job->gpu_seconds = UNKNOWN;
	as_job->jobstats = NULL;
	as_job->allocated = own->allocated;
	if (whole_job)
		as_job->allocated.cpus = or_else(own->allocated.cpus, job->allocated.cpus);
	/* The job's total is no measure for a step that had only part of it. */
	as_job->memory_unscheduled |= !whole_job && own->allocated.cpus != job->allocated.cpus;
	row_of_job(row, as_job, needs, &(const struct job_context){.policy = policy});
	row->kind = ROW_STEP;
	row->parent = job;
	row->step = own;
}

static void begin_row(struct row *row, enum row_kind kind, const struct job *job,
		      const struct policy *policy)
{
	*row = (struct row){
		.kind = kind,
		.assessment = {.job = &row->as_job, .policy = policy, .usage = usage_unknown},
		.as_job = *job};
	totals_init(&row->totals);
}

void row_of_node(struct row *row, const struct job *job, const struct node_use *node,
		 const struct policy *policy)
{
	struct usage *const usage = &row->assessment.usage;

	begin_row(row, ROW_NODE, job, policy);
	row->parent = job;
	row->node = node;
	row->part.node = node->name;
	row->as_job.allocated = node->allocated;
	usage->cpu_efficiency = percent_of(node->busy, node->allocated.cpus);
	usage->allocated_memory = node->allocated.memory;
	usage->memory_used = node->memory;
	usage->memory_efficiency = usage->node_memory_efficiency =
		percent_of(node->memory, node->allocated.memory);
	usage->gpus = node->allocated.gpus;
	usage->gpu_efficiency = node->gpu_use;
	usage->gpu_memory = node->gpu_memory;
}

void row_of_group(struct row *row, const struct job *member, const struct totals *totals,
		  const struct policy *policy)
{
	begin_row(row, ROW_GROUP, member, policy);
	row->as_job.elapsed = totals->of[TOTAL_ELAPSED];
	row->totals = *totals;
	row->group = (struct group_figures){UNKNOWN, UNKNOWN, UNKNOWN, node_verdict_unknown};
	totals_to_usage(totals, &row->assessment.usage);
}
