#include "analysis/usage/placement.h"

#include "analysis/usage/steps.h"
#include "script/submission.h"

bool placement_has_names(struct placement *placement)
{
	if (!placement->names.by_name) {
		hostlist_expand(&placement->names, placement->job->node_list);
		hostlist_index(&placement->names);
	}
	return placement->count && placement->names.count == placement->count;
}

static bool find_by_name(struct placement *placement, const struct step *step)
{
	struct hostlist *const names = &placement->step_names;

	if (!placement_has_names(placement) || !hostlist_expand(names, step->node_list))
		return false;
	for (size_t i = 0; i < names->count; i++) {
		const size_t node = hostlist_find(&placement->names, hostlist_name(names, i));
		if (node == HOSTLIST_NONE)
			return false;
		numbers_add(&placement->nodes, node);
	}
	return true;
}

static bool same_text(const char *a, const char *b)
{
	return a && b && strcmp(a, b) == 0;
}

void placement_place(struct placement *placement, const struct step *step)
{
	const amount count = (amount)placement->count;
	const bool on_batch_node = step->id == STEP_BATCH || step->id == STEP_INTERACTIVE;
	const amount width = on_batch_node ? 1 : smaller(step->allocated.nodes, count);

	if (same_text(placement->placed, step->node_list))
		return;
	placement->placed = step->node_list;
	placement->nodes.count = 0;
	const bool everywhere =
		placement->count == 1 || same_text(step->node_list, placement->job->node_list);
	if (!everywhere && find_by_name(placement, step))
		return;
	placement->nodes.count = 0;
	placement->guessed |= !everywhere && !on_batch_node &&
			      (!known(step->allocated.nodes) || step->allocated.nodes != count) &&
			      step->id != STEP_EXTERN;
	for (size_t node = 0; (amount)node < (everywhere ? count : larger(width, 1)); node++)
		numbers_add(&placement->nodes, node);
}

static void split(amount whole, amount on_batch_node, amount nodes, amount *first, amount *other)
{
	const bool given = on_batch_node > 0 && on_batch_node < whole;

	*first = given ? on_batch_node : whole / nodes;
	*other = given ? (whole - on_batch_node) / (nodes - 1) : whole / nodes;
}

/* Beside a smaller --ntasks, --ntasks-per-node is only a ceiling. */
static bool asked_for_even_nodes(const struct job *job, amount nodes)
{
	struct submission line = submission_blank;

	submission_read_options(&line, job->submit_line);
	return line.tasks_per_node > 0 && !differ(line.tasks, line.tasks_per_node * nodes);
}

/* For a text that gives only the request. A total does not say if it was per node or per CPU. */
static void split_requested_memory(struct placement *placement, amount job_memory)
{
	const struct job *const job = placement->job;
	struct allocation *const first = &placement->batch_share;
	struct allocation *const other = &placement->other_share;
	const bool even =
		!differ(first->cpus, other->cpus) && !differ(first->cpus, round_down(first->cpus));

	if (even || job->requested_memory_per == PER_NODE)
		return;
	const amount per_cpu =
		job->requested_memory_per == PER_CPU ? job_memory / job->allocated.cpus : UNKNOWN;
	first->memory = per_cpu * first->cpus;
	other->memory = per_cpu * other->cpus;
}

void placement_init(struct placement *placement, const struct job *job, amount job_memory)
{
	const amount nodes = job_nodes(job);
	size_t index = nodes > 1 ? job_step_with_id(job, STEP_BATCH) : NO_STEP;
	struct allocation *const first = &placement->batch_share;
	struct allocation *const other = &placement->other_share;

	if (index == NO_STEP && nodes > 1)
		index = job_step_with_id(job, STEP_INTERACTIVE);
	const struct step *const batch = index == NO_STEP ? NULL : JOB_STEP(job, index);
	const struct allocation given = batch ? batch->allocated : step_blank.allocated;
	*placement = (struct placement){
		.job = job,
		.count = nodes >= 1 && nodes <= HOSTLIST_LIMIT ? (size_t)nodes : 0,
		.shares_known = nodes == 1 || given.cpus < job->allocated.cpus ||
				(!batch && asked_for_even_nodes(job, nodes))};
	first->nodes = other->nodes = 1;
	split(job->allocated.cpus, given.cpus, nodes, &first->cpus, &other->cpus);
	split(job_memory, given.memory, nodes, &first->memory, &other->memory);
	if (!known(job->allocated.memory))
		split_requested_memory(placement, job_memory);
	split(job->allocated.gpus, given.gpus, nodes, &first->gpus, &other->gpus);
	if (batch && placement->count) {
		placement_place(placement, batch);
		placement->batch_node = (size_t)placement->nodes.items[0];
	}
}

const struct allocation *placement_share(const struct placement *placement, size_t node)
{
	return node == placement->batch_node ? &placement->batch_share : &placement->other_share;
}

void placement_free(struct placement *placement)
{
	hostlist_free(&placement->names);
	hostlist_free(&placement->step_names);
	numbers_free(&placement->nodes);
}
