#include "source/sacct/join.h"

#include <stdlib.h>

#define FILL(member) (to->member = or_else(to->member, from->member))
#define FILL_TEXT(member) (to->member = fuller_text(to->member, from->member))

/* sacct ends a text that it has cut off with "+". */
static const char *fuller_text(const char *own, const char *other)
{
	return !own || (other && *own && own[strlen(own) - 1] == '+') ? other : own;
}

static void fill_ending(struct ending *to, const struct ending *from)
{
	FILL(code), FILL(signal), FILL(cancelled_by);
}

static void fill_allocation(struct allocation *to, const struct allocation *from)
{
	FILL(nodes), FILL(cpus), FILL(memory), FILL(gpus);
}

static void fill_spread(struct spread *to, const struct spread *from)
{
	FILL(total), FILL(most), FILL(least);
}

static bool has_final_memory(const struct step *step)
{
	return !step->maybe_early && (known(step->memory.most) || known(step->memory.total));
}

static void fill_step(struct step *to, const struct step *from)
{
	/* A figure that one command cut off does no harm if the other has it whole. */
	const bool cut_off = to->cut_off || from->cut_off;

	if (from->maybe_early && has_final_memory(to)) {
		FILL(tasks);
		return;
	}
	if (to->maybe_early && has_final_memory(from)) {
		const amount tasks = or_else(from->tasks, to->tasks);
		*to = *from;
		to->tasks = tasks;
		return;
	}
	fill_ending(&to->ending, &from->ending);
	fill_allocation(&to->allocated, &from->allocated);
	fill_spread(&to->sampled_cpu, &from->sampled_cpu);
	fill_spread(&to->memory, &from->memory);
	FILL(tasks), FILL(start), FILL(end), FILL(elapsed), FILL(user_cpu), FILL(system_cpu);
	FILL(counted_cpu), FILL(mean_memory), FILL(max_rss_task), FILL(max_virtual_memory);
	FILL(disk_read), FILL(disk_written), FILL(energy), FILL(gpu_use), FILL(gpu_memory);
	FILL(least_gpu_use);
	FILL_TEXT(name), FILL_TEXT(node_list), FILL_TEXT(max_rss_node), FILL_TEXT(submit_line);
	FILL_TEXT(busiest_task_node), FILL_TEXT(idlest_task_node);
	to->state = to->state ? to->state : from->state;
	to->open |= from->open;
	to->reported |= from->reported;
	to->live |= from->live;
	to->maybe_early |= from->maybe_early;
	to->cut_off = cut_off && !known(to->counted_cpu + to->memory.most);
}

struct step_name {
	int32_t id;
	uint32_t het_component;
	size_t index;
};

static struct step_name name_of(const struct job *job, size_t index)
{
	const struct step *const step = JOB_STEP(job, index);

	return (struct step_name){step->id, step->het_component, index};
}

static int compare_names(const void *left, const void *right)
{
	const struct step_name *const a = left;
	const struct step_name *const b = right;

	return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->het_component, b->het_component);
}

static bool has_same_steps(const struct job *a, const struct job *b)
{
	for (size_t i = 0; a->step_count == b->step_count && i < a->step_count; i++) {
		const struct step_name own = name_of(a, i);
		const struct step_name other = name_of(b, i);

		if (compare_names(&own, &other) != 0)
			return false;
	}
	return a->step_count == b->step_count;
}

static void join_steps(struct job *to, const struct job *from, struct arena *arena)
{
	const size_t own = to->step_count;
	const bool same = has_same_steps(to, from);
	/* Beside other steps, one whose name was cut off may be any of them, and count twice. */
	const bool unnamed = job_has_step(to, STEP_UNNAMED) || job_has_step(from, STEP_UNNAMED);

	if (unnamed && from->step_count > own) {
		job_take_steps(to, from);
		return;
	}
	struct step_name *const names = arena_take(arena, own * sizeof *names);

	for (size_t i = 0; i < own; i++)
		names[i] = name_of(to, i);
	qsort(names, own, sizeof *names, compare_names);
	for (size_t i = 0; i < from->step_count; i++) {
		const struct step *const step = JOB_STEP(from, i);
		const struct step_name name = name_of(from, i);
		const struct step_name *const match =
			bsearch(&name, names, own, sizeof *names, compare_names);
		if (same)
			fill_step(job_step_to_change(to, i, arena), step);
		else if (match && step->id != STEP_UNNAMED)
			fill_step(job_step_to_change(to, match->index, arena), step);
		else if (!unnamed)
			*job_add_step(to, arena) = *step;
	}
}

static void fill_request(struct job *to, const struct job *from)
{
	/* Memory per node or CPU says more than a total. */
	if (!known(to->requested_memory) ||
	    (to->requested_memory_per == PER_JOB && from->requested_memory > 0 &&
	     from->requested_memory_per != PER_JOB)) {
		to->requested_memory = from->requested_memory;
		to->requested_memory_per = from->requested_memory_per;
	}
	FILL(time_limit), FILL(requested_cpus), FILL(requested_total_memory);
	FILL(requested_total_cpus);
	to->exclusive |= from->exclusive;
	to->memory_unscheduled |= from->memory_unscheduled;
}

static void fill_job(struct job *to, const struct job *from)
{
	fill_request(to, from);
	fill_ending(&to->ending, &from->ending);
	fill_allocation(&to->allocated, &from->allocated);
	FILL(uid), FILL(submit), FILL(eligible), FILL(start), FILL(end), FILL(elapsed);
	FILL(cpu_seconds), FILL(energy), FILL(user_cpu), FILL(system_cpu), FILL(counted_cpu);
	FILL(billing);
	FILL_TEXT(cluster), FILL_TEXT(user), FILL_TEXT(group), FILL_TEXT(account), FILL_TEXT(qos);
	FILL_TEXT(partition), FILL_TEXT(name), FILL_TEXT(comment), FILL_TEXT(work_dir);
	FILL_TEXT(submit_line), FILL_TEXT(failed_node), FILL_TEXT(node_list), FILL_TEXT(jobstats);
	FILL_TEXT(admin_comment), FILL_TEXT(std_out), FILL_TEXT(std_err);
	to->id = to->id ? to->id : from->id;
	to->state = to->state ? to->state : from->state;
	to->earlier_runs = to->earlier_runs ? to->earlier_runs : from->earlier_runs;
	to->started &= from->started;
	if (*from->gpu_kind.type || from->gpu_kind.shared)
		to->gpu_kind = from->gpu_kind;
	to->may_lack_steps &= from->may_lack_steps || !from->step_count;
	to->abridged |= from->abridged;
	to->codes_from_sacct |= from->codes_from_sacct;
	if (from->seff.pasted)
		to->seff = from->seff;
	else if (from->why_no_usage != NO_USAGE_NOT_PASTED)
		to->why_no_usage = from->why_no_usage;
}

bool runs_agree(const struct job *a, const struct job *b)
{
	/* A running job's time moves on between two commands. */
	const bool running = a->state == STATE_RUNNING && b->state == STATE_RUNNING;

	return (!a->state || !b->state || a->state == b->state) && !differ(a->submit, b->submit) &&
	       !differ(a->start, b->start) && !differ(a->end, b->end) &&
	       (running || !differ(a->elapsed, b->elapsed));
}

void run_join(struct job *job, const struct job *other, struct arena *arena)
{
	const struct job first = *job;

	/* seff rounds its figures, so sacct's come first. */
	if (first.seff.pasted && !other->seff.pasted) {
		*job = *other;
		other = &first;
	}
	fill_job(job, other);
	if (other->step_count)
		join_steps(job, other, arena);
}
