#include "analysis/usage/steps.h"

#include <stdlib.h>

/* More hardware threads than any node has, since a job that is not confined can use them all. */
#define THREADS_PER_NODE_LIMIT 2048.0
#define CLOCK_SLACK MINUTE

amount job_nodes(const struct job *job)
{
	if (known(job->allocated.nodes))
		return job->allocated.nodes;
	/* sacct lists these steps first, and a job may have thousands of others. */
	for (size_t i = 0; i < job->step_count && step_spans_job(JOB_STEP(job, i)); i++)
		if (step_shows_one_node(job, JOB_STEP(job, i)))
			return 1;
	return job->allocated.cpus == 1 ? 1 : UNKNOWN;
}

bool step_counted_cpu_is_sound(const struct job *job, const struct step *step)
{
	const amount seconds = step->counted_cpu / MICROSECONDS;
	/* Not the step's own time, which is fetched only for some columns. */
	const amount span = job->elapsed + CLOCK_SLACK;
	const amount cpus = if_positive(job->allocated.cpus);
	/* A job of unknown size has no limit. */
	const amount nodes = or_else(if_positive(job_nodes(job)), known(cpus) ? 1 : UNKNOWN);

	if (unknown_or_zero(seconds) ||
	    seconds > span * larger(cpus * 2, nodes * THREADS_PER_NODE_LIMIT))
		return false;
	/* More than the allocation allows is believed unless the samples flatly contradict it. */
	return unknown_or_at_most(seconds, span * cpus * 2) ||
	       unknown_or_at_most(step->counted_cpu,
				  100 * (step->sampled_cpu.total + MICROSECONDS));
}

amount step_cpu(const struct job *job, const struct step *step)
{
	const amount counted = step->counted_cpu;
	const amount sampled = step->sampled_cpu.total;

	if (!step_counted_cpu_is_sound(job, step))
		return sampled;
	return sampled > counted + MICROSECONDS && sampled > counted * 1.05 ? sampled : counted;
}

amount step_tasks(const struct job *job, const struct step *step)
{
	if (known(step->tasks))
		return step->tasks;
	if (step->id == STEP_EXTERN)
		return or_else(step->allocated.nodes, job_nodes(job));
	const bool single =
		step_spans_job(step) || or_else(step->allocated.cpus, job->allocated.cpus) == 1;
	return single ? 1 : UNKNOWN;
}

amount step_memory(const struct job *job, const struct step *step)
{
	if (known(step->memory.total))
		return larger(step->memory.total, step->memory.most);
	const amount per_task = or_else(step->mean_memory, step->memory.most);
	const amount total = per_task == 0 ? 0 : per_task * step_tasks(job, step);
	return known(total) ? larger(total, step->memory.most) : UNKNOWN;
}

amount step_memory_floor(const struct job *job, const struct step *step)
{
	return known(step->memory.total) || known(step->mean_memory)
		       ? or_else(step_memory(job, step),
				 larger(step->memory.most, step->mean_memory))
		       : step->memory.most;
}

/* At one moment: ends, then steps of no length, then starts. So a step lives over [start, end). */
enum event_kind { EVENT_END, EVENT_INSTANT, EVENT_START };

struct event {
	amount time;
	enum event_kind kind;
	uint32_t step;
};

struct events {
	struct event *items;
	size_t count;
	size_t capacity;
};

static int compare_events(const void *left, const void *right)
{
	const struct event *const a = left;
	const struct event *const b = right;

	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->kind, b->kind);
}

static bool list_events(const struct job *job, struct events *events)
{
	bool in_order = true;

	for (uint32_t i = 0; i < job->step_count; i++) {
		const struct step *const step = JOB_STEP(job, i);
		const amount end = step->open ? or_else(step->end, UNLIMITED) : step->end;
		const size_t before = events->count;
		if (step_spans_job(step))
			continue;
		if (!known(step->start) || !known(end))
			return false;
		*LIST_ADD(events) = (struct event){
			step->start, end > step->start ? EVENT_START : EVENT_INSTANT, i};
		if (end > step->start && isfinite(end))
			*LIST_ADD(events) = (struct event){end, EVENT_END, i};
		in_order = in_order && (!before || compare_events(&events->items[before - 1],
								  &events->items[before]) <= 0);
	}
	if (!in_order)
		qsort(events->items, events->count, sizeof *events->items, compare_events);
	return true;
}

/* A step's end often follows its start, and then it is unpacked only once. */
static void visit_events(const struct job *job, const struct events *events, step_visitor *visit,
			 void *context)
{
	for (size_t i = 0; i < events->count;) {
		const uint32_t index = events->items[i].step;
		const struct step *const step = JOB_STEP(job, index);

		for (; i < events->count && events->items[i].step == index; i++) {
			if (events->items[i].kind != EVENT_END)
				visit(context, step, +1);
			if (events->items[i].kind != EVENT_START)
				visit(context, step, -1);
		}
	}
}

bool steps_sweep(const struct job *job, step_visitor *visit, void *context)
{
	struct events events = {0};
	size_t numbered = 0;

	for (size_t i = 0; numbered < 2 && i < job->step_count; i++)
		numbered += !step_spans_job(JOB_STEP(job, i));
	if (numbered < 2) {
		for (size_t i = 0; i < job->step_count; i++)
			visit(context, JOB_STEP(job, i), +1);
		return true;
	}
	const bool ordered = list_events(job, &events);

	for (size_t i = 0; ordered && i < job->step_count; i = job_next_unusual(job, i))
		if (step_spans_job(JOB_STEP(job, i)))
			visit(context, JOB_STEP(job, i), +1);
	if (ordered)
		visit_events(job, &events, visit, context);
	free(events.items);
	return ordered;
}
