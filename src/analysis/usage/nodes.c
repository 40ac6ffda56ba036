#include "analysis/usage/nodes.h"

#include <stdlib.h>

#include "analysis/phrase.h"
#include "analysis/usage/live_gpus.h"
#include "analysis/usage/placement.h"
#include "analysis/usage/sampling.h"
#include "analysis/usage/steps.h"
#include "slurm/jobstats.h"

/* What the steps say of one node; a sum is unknown once a step's part in it is. */
struct tally {
	amount cpu;
	amount memory;
	amount peak_memory;
	bool used;
	struct buffer note;
};

struct survey {
	const struct job *job;
	struct placement placement;
	struct tally *tallies;
};

static bool is_named(const struct survey *survey, size_t node, const char *name)
{
	return name && strcmp(hostlist_name(&survey->placement.names, node), name) == 0;
}

/* A step's figure, and the tasks that had the most and the least of it. */
struct extremes {
	struct spread spread;
	const char *most_node;
	const char *least_node;
};

/* With one task a node, the extremes belong to known nodes, and so does the rest if one is left. */
static amount part_on_node(const struct survey *survey, const struct step *step, size_t node,
			   const struct extremes *extremes)
{
	const struct spread *const spread = &extremes->spread;
	const size_t nodes = survey->placement.nodes.count;
	const bool has_least = extremes->most_node && extremes->least_node &&
			       strcmp(extremes->most_node, extremes->least_node) != 0;

	if (step->live && !step->reported)
		return UNKNOWN;
	if (nodes == 1)
		return spread->total;
	if (step_tasks(survey->job, step) != (amount)nodes || !extremes->most_node)
		return UNKNOWN;
	if (is_named(survey, node, extremes->most_node))
		return spread->most;
	if (nodes == 2)
		return not_negative(spread->total - spread->most);
	if (has_least && is_named(survey, node, extremes->least_node))
		return spread->least;
	return has_least && nodes == 3 ? not_negative(spread->total - spread->most - spread->least)
				       : UNKNOWN;
}

static void visit_memory(void *context, const struct step *step, int sign)
{
	struct survey *const survey = context;
	const amount total = step_memory(survey->job, step);
	const struct extremes memory = {
		{total, step->memory.most, UNKNOWN}, step->max_rss_node, NULL};

	placement_place(&survey->placement, step);
	for (size_t i = 0; i < survey->placement.nodes.count; i++) {
		const size_t node = survey->placement.nodes.items[i];
		struct tally *const tally = &survey->tallies[node];
		const amount part = part_on_node(survey, step, node, &memory);
		tally->memory +=
			sign * (step->id == STEP_EXTERN || (step->reported && !known(total))
					? or_else(part, 0)
					: part);
		tally->peak_memory =
			known(tally->memory) ? larger(tally->peak_memory, tally->memory) : UNKNOWN;
	}
}

static void note_task(struct tally *tally, const char *which, const struct step *step, amount cpu)
{
	buffer_add_item(&tally->note, "; ", which);
	phrase_add_step(&tally->note, step);
	phrase(&tally->note, ": {%} of a CPU", percent_of(cpu / MICROSECONDS, step->elapsed));
}

static void tally_cpu(struct survey *survey, const struct step *step, bool main_step)
{
	const amount total = step_cpu(survey->job, step);
	/* The extremes come from samples, which miss the end of the step, so they are scaled up to
	 * the counted total. */
	const amount scale = total > 0 ? total / if_positive(step->sampled_cpu.total) : 1;
	const struct extremes cpu = {
		{total, step->sampled_cpu.most * scale, step->sampled_cpu.least * scale},
		step->busiest_task_node,
		step->idlest_task_node};

	placement_place(&survey->placement, step);
	for (size_t i = 0; i < survey->placement.nodes.count; i++) {
		const size_t node = survey->placement.nodes.items[i];
		struct tally *const tally = &survey->tallies[node];
		const bool busiest = is_named(survey, node, step->busiest_task_node);
		const amount part =
			total == 0 && step->reported ? 0 : part_on_node(survey, step, node, &cpu);
		/* An extern step that did next to nothing need not be shared out. */
		tally->cpu += step->id == STEP_EXTERN && unknown_or_below(total, MICROSECONDS)
				      ? or_else(part, 0)
				      : part;
		tally->used |= step->id != STEP_EXTERN;
		if (main_step && busiest)
			note_task(tally, "busiest task of ", step, step->sampled_cpu.most);
		if (main_step && is_named(survey, node, step->idlest_task_node))
			note_task(tally, "idlest task of ", step, step->sampled_cpu.least);
	}
}

/* The step of several nodes that matters most: one that is running, else the longest. */
static size_t main_step(const struct job *job)
{
	size_t found = NO_STEP;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		if (step_spans_job(step) || unknown_or_at_most(step->allocated.nodes, 1) ||
		    !known(step->sampled_cpu.most))
			continue;
		const struct step *const best = found == NO_STEP ? NULL : JOB_STEP(job, found);

		if (!best || step->live > best->live ||
		    (step->live == best->live && step->elapsed > best->elapsed))
			found = i;
	}
	return found;
}

static void use_from_steps(struct survey *survey, size_t node, struct node_use *use)
{
	const struct placement *const placement = &survey->placement;
	struct tally *const tally = &survey->tallies[node];
	const bool share_known =
		placement->shares_known && (node == placement->batch_node || placement->count == 2);

	if (share_known)
		use->allocated = *placement_share(placement, node);
	else if (survey->job->requested_memory_per == PER_NODE)
		use->allocated.memory = if_positive(survey->job->requested_memory);
	if (!tally->used && survey->job->step_count)
		buffer_add(&tally->note, "no step ran here: idle, or not measured");
	if (tally->used && !placement->guessed) {
		use->busy = tally->cpu / MICROSECONDS / if_positive(survey->job->elapsed);
		use->memory = if_positive(tally->peak_memory);
	}
	if (!tally->note.length && !known(use->busy) && !state_is_unfinished(survey->job->state))
		buffer_add(&tally->note, "Slurm did not record this node's own use");
}

static void use_from_jobstats(const struct job *job, const struct jobstats_node *node,
			      struct node_use *use)
{
	use->allocated.cpus = or_else(node->cpus, use->allocated.cpus);
	use->allocated.gpus = or_else(node->gpus, use->allocated.gpus);
	/* Some sites write the memory allowed in KiB, which then is less than was used. */
	if (!known(use->allocated.memory) && node->memory_allowed >= node->memory_used)
		use->allocated.memory = node->memory_allowed;
	use->busy = or_else(node->cpu_seconds / if_positive(job->elapsed), use->busy);
	use->memory = or_else(node->memory_used, use->memory);
	use->gpu_use = node->gpu_use_sum / node->gpus_measured;
	use->gpu_memory = node->gpu_memory;
	if (known(node->cpu_seconds))
		use->note = NULL;
}

static void add_note(struct node_use *use, const char *first, struct arena *arena)
{
	struct buffer note = {0};

	buffer_add(&note, first);
	if (use->note)
		buffer_add_item(&note, "; ", use->note);
	use->note = arena_copy(arena, note.bytes, note.length);
	buffer_free(&note);
}

/* A sample is of this second. Without one, the steps may still tell the mean and the peak. */
static void use_from_sample(const struct job *job, const struct node_use *sample,
			    struct node_use *use, struct arena *arena)
{
	const char *const why = known(sample->busy) ? NULL : why_unsampled(job).briefly;
	struct buffer note = {0};

	use->allocated.cpus = or_else(sample->allocated.cpus, use->allocated.cpus);
	use->allocated.memory = or_else(sample->allocated.memory, use->allocated.memory);
	if (known(sample->busy)) {
		use->busy = sample->busy;
		use->memory = sample->memory;
		use->command = sample->command;
		use->note = NULL;
	}
	if (sample->note)
		buffer_add(&note, sample->note);
	else if (why)
		buffer_printf(&note, "not sampled (%s)", why);
	if (note.length)
		add_note(use, buffer_text(&note), arena);
	buffer_free(&note);
	if (!known(sample->busy) && known(use->busy))
		add_note(use, "mean so far", arena);
}

static void survey_steps(struct survey *survey, struct node_use *uses, struct arena *arena)
{
	const struct job *const job = survey->job;
	const size_t chief = main_step(job);
	const size_t count = survey->placement.count;

	survey->tallies = alloc_zeroed(count, sizeof *survey->tallies);
	steps_sweep(job, visit_memory, survey);
	for (size_t i = 0; i < job->step_count; i++)
		tally_cpu(survey, JOB_STEP(job, i), i == chief);
	for (size_t node = 0; node < count; node++) {
		struct buffer *const note = &survey->tallies[node].note;
		uses[node] = node_use_blank;
		uses[node].name = arena_text(arena, hostlist_name(&survey->placement.names, node));
		use_from_steps(survey, node, &uses[node]);
		if (note->length)
			uses[node].note = arena_copy(arena, note->bytes, note->length);
		buffer_free(note);
	}
	free(survey->tallies);
}

/* jobstats may name a node with its domain. */
static size_t find_summarised(const struct hostlist *names, struct jobstats_node *node)
{
	const size_t position = hostlist_find(names, node->name);

	node->name[strcspn(node->name, ".")] = '\0';
	return position != HOSTLIST_NONE ? position : hostlist_find(names, node->name);
}

static bool is_idle(const struct node_use *use, const struct policy *policy)
{
	/* Where the node's share is unknown, it is at least one CPU. */
	return use->busy < part_of(policy->idle_node_below, or_else(use->allocated.cpus, 1)) &&
	       use->busy < policy->waiting_below / 100 && unknown_or_zero(use->gpu_use) &&
	       !use->gpus_missing;
}

struct node_use *nodes_of(const struct job *job, const struct policy *policy, struct arena *arena,
			  size_t *count)
{

	struct survey survey = {.job = job};
	struct jobstats summary;

	placement_init(&survey.placement, job, job_allocated_memory(job));
	jobstats_decode(job->jobstats, &summary);
	const bool named = placement_has_names(&survey.placement);
	*count = named ? survey.placement.count : summary.count;
	struct node_use *const uses = arena_take(arena, *count * sizeof *uses);
	if (named)
		survey_steps(&survey, uses, arena);
	for (size_t i = 0; i < summary.count; i++) {
		const size_t node =
			named ? find_summarised(&survey.placement.names, &summary.items[i]) : i;
		if (!named) {
			uses[node] = node_use_blank;
			uses[node].name = arena_text(arena, summary.items[i].name);
		}
		if (node != HOSTLIST_NONE)
			use_from_jobstats(job, &summary.items[i], &uses[node]);
	}
	for (size_t node = 0; node < *count; node++) {
		if (state_is_unfinished(job->state))
			use_from_sample(job,
					job->sample_count == *count ? &job->samples[node]
								    : &node_use_blank,
					&uses[node], arena);
		if (job->sample_count == *count && job->samples)
			live_gpus_to_node(&job->samples[node], policy, &uses[node], arena);
		if (is_idle(&uses[node], policy))
			add_note(&uses[node], "idle", arena);
	}
	jobstats_free(&summary);
	placement_free(&survey.placement);
	return uses;
}
