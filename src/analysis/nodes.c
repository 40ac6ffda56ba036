#include "analysis/nodes.h"

#include <stdlib.h>

#include "analysis/phrase.h"
#include "analysis/placement.h"
#include "analysis/steps.h"
#include "slurm/jobstats.h"

#define IDLE_BELOW 0.05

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

/* With one task a node, the extremes belong to known nodes; with two nodes, so does the rest. */
static amount part_on_node(const struct survey *survey, const struct step *step, amount total,
			   amount most, bool has_most)
{
	const size_t nodes = survey->placement.nodes.count;

	if (nodes == 1)
		return total;
	if (step_tasks(survey->job, step) != (amount)nodes)
		return UNKNOWN;
	return has_most ? most : nodes == 2 ? total - most : UNKNOWN;
}

static void visit_memory(void *context, const struct step *step, int sign)
{
	struct survey *const survey = context;
	const amount total = step_memory(survey->job, step);

	placement_place(&survey->placement, step);
	for (size_t i = 0; i < survey->placement.nodes.count; i++) {
		const size_t node = survey->placement.nodes.items[i];
		struct tally *const tally = &survey->tallies[node];
		const amount most = step->max_rss_node ? step->memory.most : UNKNOWN;
		const amount part = part_on_node(survey, step, total, most,
						 is_named(survey, node, step->max_rss_node));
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

	placement_place(&survey->placement, step);
	for (size_t i = 0; i < survey->placement.nodes.count; i++) {
		const size_t node = survey->placement.nodes.items[i];
		struct tally *const tally = &survey->tallies[node];
		const bool busiest = is_named(survey, node, step->busiest_task_node);
		const amount most = step->busiest_task_node ? step->sampled_cpu.most : UNKNOWN;
		const amount part = not_negative(part_on_node(survey, step, total, most, busiest));
		/* An extern step that did next to nothing need not be shared out. */
		tally->cpu += step->id == STEP_EXTERN && !(total >= MICROSECONDS) ? or_else(part, 0)
										  : part;
		tally->used |= step->id != STEP_EXTERN;
		if (main_step && busiest)
			note_task(tally, "busiest task of ", step, step->sampled_cpu.most);
		if (main_step && is_named(survey, node, step->idlest_task_node))
			note_task(tally, "idlest task of ", step, step->sampled_cpu.least);
	}
}

/* The step of several nodes that matters most: one that is running, else the longest. */
static const struct step *main_step(const struct job *job)
{
	const struct step *found = NULL;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = &job->steps[i];
		if (!step_spans_job(step) && step->allocated.nodes > 1 &&
		    known(step->sampled_cpu.most) &&
		    (!found || step->live > found->live ||
		     (step->live == found->live && step->elapsed > found->elapsed)))
			found = step;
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

static void use_from_sample(const struct node_use *sample, struct node_use *use,
			    struct arena *arena)
{
	struct buffer note = {0};

	use->allocated.cpus = or_else(sample->allocated.cpus, use->allocated.cpus);
	use->allocated.memory = or_else(sample->allocated.memory, use->allocated.memory);
	use->busy = sample->busy;
	use->memory = sample->memory;
	use->command = sample->command;
	if (!known(sample->busy) && use->note)
		buffer_add(&note, use->note);
	if (sample->note)
		buffer_add_item(&note, "; ", sample->note);
	use->note = note.length ? arena_copy(arena, note.bytes, note.length) : NULL;
	buffer_free(&note);
}

static void survey_steps(struct survey *survey, struct node_use *uses, struct arena *arena)
{
	const struct job *const job = survey->job;
	const struct step *const main = main_step(job);
	const size_t count = survey->placement.count;

	survey->tallies = alloc_zeroed(count, sizeof *survey->tallies);
	steps_sweep(job, visit_memory, survey);
	for (size_t i = 0; i < job->step_count; i++)
		tally_cpu(survey, &job->steps[i], main && &job->steps[i] == main);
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

static void mark_idle(struct node_use *use, struct arena *arena)
{
	struct buffer note = {0};

	if (!(use->busy < IDLE_BELOW * use->allocated.cpus && use->busy < 0.5) || use->gpu_use > 0)
		return;
	buffer_printf(&note, "idle%s%s", use->note ? "; " : "", use->note ? use->note : "");
	use->note = arena_copy(arena, note.bytes, note.length);
	buffer_free(&note);
}

struct node_use *nodes_of(const struct assessment *assessment, struct arena *arena, size_t *count)
{
	const struct job *const job = assessment->job;
	struct survey survey = {.job = job};
	struct jobstats summary;

	placement_init(&survey.placement, job, assessment->usage.allocated_memory);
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
		if (job->sample_count == *count)
			use_from_sample(&job->samples[node], &uses[node], arena);
		mark_idle(&uses[node], arena);
	}
	jobstats_free(&summary);
	placement_free(&survey.placement);
	return uses;
}
