#include "analysis/usage/peaks.h"

#include <stdlib.h>

#include "analysis/usage/placement.h"
#include "analysis/usage/steps.h"

struct node_load {
	amount memory;
	bool used;
};

struct sweep {
	const struct job *job;
	struct placement placement;
	struct node_load *nodes;
	amount memory;
	amount steps;
	amount reserved;
	struct peaks peaks;
};

amount peaks_of_tasks(const struct job *job, const struct step *step, amount k)
{
	const amount total = step_memory(job, step);
	const amount tasks = step_tasks(job, step);
	const amount others = (tasks - k) * or_else(step->memory.least, 0);
	/* The largest tasks hold at least their even part, even if the figures disagree. */
	const amount left = larger(total - or_else(others, 0), k < tasks ? total * k / tasks : 0);

	return larger(smaller(k * step->memory.most, left), step->memory.most);
}

/* Slurm does not store where tasks ran, so this is the most that the node can have had. */
static amount tasks_on_node(const struct sweep *sweep, const struct step *step, amount node_part)
{
	const amount tasks = step_tasks(sweep->job, step);
	const amount nodes = (amount)sweep->placement.nodes.count;
	const amount most = tasks > nodes ? tasks - nodes + 1 : known(tasks) ? 1 : UNKNOWN;

	if (!sweep->placement.shares_known)
		return most;
	return smaller(
		larger(round_up_to(tasks * node_part - 1e-9, 1), round_up_to(tasks / nodes, 1)),
		most);
}

static void note_node_peak(struct sweep *sweep, size_t node)
{
	const amount memory = sweep->nodes[node].memory;
	const amount share = placement_share(&sweep->placement, node)->memory;
	struct peaks *const peaks = &sweep->peaks;

	if (unknown_or_above(memory, peaks->node_memory) ||
	    (memory == peaks->node_memory && share < peaks->node_share)) {
		peaks->node_memory = memory;
		peaks->node_share = share;
	}
}

static void load_nodes(struct sweep *sweep, const struct step *step, amount memory, int sign)
{
	const struct placement *const placement = &sweep->placement;
	const struct numbers *const nodes = &placement->nodes;
	amount on_batch_node = memory;
	amount on_others = memory;

	if (nodes->count > 1 && memory > 0) {
		amount cpus = 0;
		for (size_t i = 0; i < nodes->count; i++)
			cpus += placement_share(placement, nodes->items[i])->cpus;
		on_batch_node = peaks_of_tasks(
			sweep->job, step,
			tasks_on_node(sweep, step, placement->batch_share.cpus / cpus));
		on_others = peaks_of_tasks(
			sweep->job, step,
			tasks_on_node(sweep, step, placement->other_share.cpus / cpus));
	}
	for (size_t i = 0; i < nodes->count; i++) {
		const size_t node = nodes->items[i];
		sweep->nodes[node].memory +=
			sign * (node == placement->batch_node ? on_batch_node : on_others);
		note_node_peak(sweep, node);
	}
}

static void visit(void *context, const struct step *step, int sign)
{
	struct sweep *const sweep = context;
	struct peaks *const peaks = &sweep->peaks;
	const amount memory = or_else(step_memory(sweep->job, step), or_else(step->memory.most, 0));
	const amount reserved = step->allocated.memory / or_else(step->allocated.nodes, 1);

	sweep->memory += sign * memory;
	peaks->memory = larger(peaks->memory, sweep->memory);
	if (!step_spans_job(step)) {
		sweep->steps += sign;
		peaks->steps_at_once = larger(peaks->steps_at_once, sweep->steps);
	}
	/* A step that holds less than its node's share asked for that amount itself. */
	if (!step_spans_job(step) && reserved < smaller(sweep->placement.batch_share.memory,
							sweep->placement.other_share.memory)) {
		sweep->reserved += sign * reserved;
		peaks->reserved_by_steps = larger(peaks->reserved_by_steps, sweep->reserved);
	}
	if (sweep->placement.count > 1) {
		placement_place(&sweep->placement, step);
		load_nodes(sweep, step, memory, sign);
	}
}

static void count_idle_nodes(struct sweep *sweep)
{
	const struct job *const job = sweep->job;
	struct placement *const placement = &sweep->placement;
	amount covered = 0;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		if (step->id == STEP_EXTERN)
			continue;
		if (placement->count == 1) {
			sweep->nodes[0].used = true;
			break;
		}
		placement_place(placement, step);
		covered += (amount)placement->nodes.count;
		for (size_t j = 0; j < placement->nodes.count; j++)
			sweep->nodes[placement->nodes.items[j]].used = true;
	}
	sweep->peaks.idle_nodes = sweep->peaks.idle_node_cpus = 0;
	/* Steps whose nodes are not named may each have run on different ones. */
	for (size_t node = placement->guessed ? (size_t)covered : 0; node < placement->count;
	     node++) {
		if (!sweep->nodes[node].used) {
			sweep->peaks.idle_nodes++;
			sweep->peaks.idle_node_cpus += placement_share(placement, node)->cpus;
		}
	}
}

/* However many nodes there were, a script ran on one, and a request per node tells its share. */
static void size_unknown_nodes(const struct job *job, struct peaks *peaks)
{
	if (job->started && job->requested_memory_per == PER_NODE)
		peaks->largest_share.memory = peaks->node_share =
			if_positive(job->requested_memory);
	if (peaks->steps_at_once == 0 && job_has_step(job, STEP_BATCH))
		peaks->node_memory = peaks->memory;
}

struct peaks peaks_of(const struct job *job, amount job_memory)
{
	struct sweep sweep = {.job = job, .peaks = PEAKS_UNKNOWN};
	struct node_load only_node = {0};

	placement_init(&sweep.placement, job, job_memory);
	const size_t count = sweep.placement.count;
	const struct allocation first = sweep.placement.batch_share;
	const struct allocation other = sweep.placement.other_share;
	sweep.nodes = count > 1 ? alloc_zeroed(count, sizeof *sweep.nodes) : &only_node;
	sweep.peaks.largest_share = (struct allocation){1, larger(first.cpus, other.cpus),
							larger(first.memory, other.memory),
							larger(first.gpus, other.gpus)};
	sweep.peaks.even = sweep.placement.shares_known && first.cpus == other.cpus;
	if (steps_sweep(job, visit, &sweep))
		sweep.peaks.steps_at_once = or_else(sweep.peaks.steps_at_once, 0);
	if (count == 1) {
		sweep.peaks.node_memory = sweep.peaks.memory;
		sweep.peaks.node_share = job_memory;
	}
	if (!known(job_nodes(job)))
		size_unknown_nodes(job, &sweep.peaks);
	if (count && job->step_count)
		count_idle_nodes(&sweep);
	if (count > 1)
		free(sweep.nodes);
	placement_free(&sweep.placement);
	return sweep.peaks;
}
