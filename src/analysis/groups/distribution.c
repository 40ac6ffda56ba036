#include "analysis/groups/distribution.h"

#include <stdlib.h>

#include "analysis/usage/steps.h"
#include "base/sort.h"
#include "slurm/tasks.h"

/* What many samples have in common. It is compared as bytes, so it has no padding. */
struct sample_kind {
	uint32_t array;
	float allocated_memory;
	float needed_memory;
	float nodes;
	bool of_task;
	bool failed;
	uint16_t out_of_memory;
};

/* Small, as there may be millions. */
struct kept_sample {
	/* The task, else the job. */
	uint32_t number;
	uint32_t kind;
	float of[MEASURE_COUNT];
};

static void keep_sample(struct distribution *distribution, const struct sample *sample)
{
	const bool of_task = sample->task != NOT_A_MEMBER;
	const struct sample_kind kind = {of_task ? sample->id : 0,
					 sample->allocated_memory,
					 sample->needed_memory,
					 sample->nodes,
					 of_task,
					 sample->failed,
					 sample->out_of_memory};
	struct kept_sample *const kept = LIST_ADD(distribution);

	kept->number = of_task ? sample->task : sample->id;
	kept->kind = numbering_add(&distribution->sample_kinds, &kind, sizeof kind);
	memcpy(kept->of, sample->of, sizeof kept->of);
}

struct sample distribution_sample(const struct distribution *distribution, size_t index)
{
	const struct kept_sample *const kept = &distribution->items[index];
	struct sample_kind kind;

	memcpy(&kind, numbering_bytes(&distribution->sample_kinds, kept->kind), sizeof kind);
	struct sample sample = {.id = kind.of_task ? kind.array : kept->number,
				.task = kind.of_task ? kept->number : NOT_A_MEMBER,
				.allocated_memory = kind.allocated_memory,
				.needed_memory = kind.needed_memory,
				.nodes = kind.nodes,
				.failed = kind.failed,
				.out_of_memory = kind.out_of_memory};

	memcpy(sample.of, kept->of, sizeof sample.of);
	return sample;
}

void distribution_init(struct distribution *distribution)
{
	*distribution = (struct distribution){0};
	totals_init(&distribution->totals);
}

static void count_in_bin(uint64_t *bins, amount percent)
{
	if (known(percent))
		bins[percent > 100 ? BIN_COUNT - 1
				   : (size_t)smaller(percent / 10, BIN_COUNT - 2)]++;
}

bool distribution_is_of_array(const struct distribution *distribution, const struct job *job)
{
	const char *const cluster = distribution->requirement.place.cluster;

	return distribution->array == job->array_id &&
	       (!job->cluster || strncmp(cluster, job->cluster,
					 sizeof distribution->requirement.place.cluster - 1) == 0);
}

void distribution_add(struct distribution *distribution, const struct assessment *assessment,
		      const struct findings *findings, const struct totals *totals,
		      const struct requirement *requirement)
{
	const struct job *const job = assessment->job;
	const struct usage *const usage = &assessment->usage;

	const uint64_t jobs = job->task_range ? tasks_count(job->task_range) : 1;
	const enum failure failure = failure_of(assessment);

	distribution->array =
		!distribution->requirement.jobs || distribution_is_of_array(distribution, job)
			? job->array_id
			: 0;
	/* A task that was requeued is judged by its last run. */
	const bool rerun = job->superseded && job->array_id;
	if (distribution->array)
		failures_add(&distribution->failures, assessment, requirement);
	distribution->states[job->state] += jobs;
	for (size_t i = 0; i < findings->count; i++)
		distribution->findings[findings->ids[i]] += jobs;

	totals_merge(&distribution->totals, totals);

	requirement_merge(&distribution->requirement, requirement);
	if (!job->started || state_is_unfinished(job->state) || rerun)
		return;
	const bool one_node = job_nodes(job) == 1;
	const amount memory =
		or_else(usage->peaks.node_memory, one_node ? usage->memory_used : UNKNOWN);
	const struct sample sample = {
		.id = job->array_id ? job->array_id : job->id,
		.task = job->array_task,
		.of = {(float)memory, (float)job->elapsed, (float)usage->cpu_efficiency},
		.allocated_memory = (float)requirement->asked.memory,
		.needed_memory = (float)requirement->again.same_cpus.memory,
		.nodes = (float)or_else(job_nodes(job), 1),
		.failed = failure != FAILURE_NONE &&
			  !(failure == FAILURE_TIME && site_ignores(assessment, FINDING_TIMEOUT)),
		.out_of_memory = failure == FAILURE_MEMORY,
	};

	keep_sample(distribution, &sample);
	distribution->too_short += job->elapsed < assessment->policy->min_elapsed;
	count_in_bin(distribution->bins[MEASURE_MEMORY],
		     or_else(usage->node_memory_efficiency,
			     one_node ? usage->memory_efficiency : UNKNOWN));
	count_in_bin(distribution->bins[MEASURE_TIME], usage->time_efficiency);
	count_in_bin(distribution->bins[MEASURE_CPU], usage->cpu_efficiency);
}

static int compare_samples(const void *left, const void *right, void *measure)
{
	const float a = ((const struct kept_sample *)left)->of[*(const enum measure *)measure];
	const float b = ((const struct kept_sample *)right)->of[*(const enum measure *)measure];

	return known(a) && known(b) ? COMPARE(a, b) : known(b) - known(a);
}

struct percentiles distribution_sort(struct distribution *distribution, enum measure measure)
{
	const struct kept_sample *const samples = distribution->items;
	size_t count = distribution->count;

	sort_in_place(distribution->items, count, sizeof *samples, compare_samples, &measure);
	while (count && !known(samples[count - 1].of[measure]))
		count--;
	if (!count)
		return (struct percentiles){0, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
	return (struct percentiles){count,
				    samples[0].of[measure],
				    samples[(count * 50 + 99) / 100 - 1].of[measure],
				    samples[(count * 90 + 99) / 100 - 1].of[measure],
				    samples[(count * 95 + 99) / 100 - 1].of[measure],
				    samples[count - 1].of[measure]};
}

void sample_add_id(struct buffer *out, const struct sample *sample)
{
	buffer_add_number(out, sample->id);
	if (sample->task != NOT_A_MEMBER)
		buffer_printf(out, "_%u", sample->task);
}

void distribution_free(struct distribution *distribution)
{
	free(distribution->items);
	numbering_free(&distribution->sample_kinds);
	failures_free(&distribution->failures);
	distribution_init(distribution);
}
