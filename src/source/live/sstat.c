#include "source/live/sstat.h"

#include "source/live/sstat_calls.h"
#include "source/sacct/layout.h"
#include "source/sacct/lines.h"

#define COLUMNS                                                                                    \
	"JobID,NTasks,Nodelist,TRESUsageInTot,TRESUsageInMax,TRESUsageInMaxNode,"                  \
	"TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInAve,TRESUsageOutTot"

/* Every release of sstat names array tasks and components by their raw ids. */
static struct job *find_job(const struct line_id *id, struct job *const *jobs, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (id->id == jobs[i]->id)
			return jobs[i];
	return NULL;
}

/* A source that was not asked for detail leaves out the components of a step. */
static bool is_line_of(const struct line_id *id, const struct step *step)
{
	return step->id == id->step && (step->het_component == id->het_component ||
					(step->het_component == NOT_A_MEMBER && !step->live) ||
					id->het_component == NOT_A_MEMBER);
}

/* The step, or a new one if the database has yet to hear of it; null if it has ended there. */
static struct step *find_step(struct job *job, const struct line_id *id, struct arena *arena)
{
	struct step fresh = step_blank;

	for (size_t i = job->step_count; i--;)
		if (is_line_of(id, JOB_STEP(job, i)))
			return JOB_STEP(job, i)->open ? job_step_to_change(job, i, arena) : NULL;
	fresh.id = id->step;
	fresh.het_component = id->het_component;
	fresh.state = STATE_RUNNING;
	fresh.open = true;
	fresh.start = step_spans_job(&fresh) ? job->start : job->start + job->elapsed;
	struct step *const added = job_add_step(job, arena);

	*added = fresh;
	return added;
}

/* sstat's totals are of this moment, and leave out what has exited; its extremes are peaks. */
static void take_usage(struct cells *cells, struct step *step, struct arena *arena)
{
	const amount answering = if_positive(cell_count(cells, F_TASKS));
	const char *const node_list = cell_text(cells, F_NODE_LIST);

	line_read_usage(cells, step, arena);
	step->live = step->reported;
	step->present_memory = step->memory.total;
	step->present_cpu = step->sampled_cpu.total;
	step->tasks = or_else(step->tasks, answering);
	/* If some tasks did not answer, the figures are only lower bounds. */
	step->reported &= unknown_or_at_least(answering, step->tasks);
	if (!step->node_list && node_list)
		step->node_list = arena_text(arena, node_list);
	step->sampled_cpu.total = larger(step->sampled_cpu.total, step->sampled_cpu.most);
	step->memory.total = larger(step->memory.total,
				    step->memory.most + (answering - 1) * step->memory.least);
}

void sstat_apply(char *text, const char *columns, struct job *const *jobs, size_t count,
		 struct arena *arena)
{
	struct layout layout = {.delimiter = "|", .exact = true};
	struct cells cells = {.needs = NEED_EVERYTHING, .wanted = UINT64_MAX};
	struct error ignored;

	layout_from_list(&layout, columns, &ignored);
	for (char *line; (line = strsep(&text, "\n"));) {
		if (layout_split(&layout, line) < layout.count)
			continue;
		layout_fill(&layout, &cells);
		const struct line_id id = line_read_id(&cells);
		struct job *const job =
			!cells.bad && id.is_step ? find_job(&id, jobs, count) : NULL;
		struct step *const step = job ? find_step(job, &id, arena) : NULL;
		if (step)
			take_usage(&cells, step, arena);
	}
	layout_free(&layout);
}

static bool is_answered(const struct job *job)
{
	for (size_t i = 0; i < job->step_count; i++)
		if (sstat_owes(JOB_STEP(job, i)) && !JOB_STEP(job, i)->live)
			return false;
	return job->step_count > 0;
}

/* Keeps in `jobs` those that are worth asking about again, and returns how many. */
static size_t ask(struct job **jobs, size_t count, enum sstat_division division,
		  struct arena *arena)
{
	struct sstat_answer answer = sstat_ask("-o " COLUMNS, jobs, count, division);
	size_t late = 0;

	sstat_apply(buffer_text(&answer.text), COLUMNS, jobs, count, arena);
	for (size_t i = 0; i < count; i++) {
		struct job *const job = jobs[i];
		/* sstat passes over a step that has ended, and still exits with 0. */
		job->why_no_usage = is_answered(job) ? NO_USAGE_UNEXPLAINED
				    : numbers_contain(&answer.cut_short, job->id)
					    ? NO_USAGE_NO_ANSWER
					    : NO_USAGE_OUT_OF_DATE;
		if (job->why_no_usage == NO_USAGE_NO_ANSWER && answer.timed_out)
			jobs[late++] = job;
	}
	sstat_answer_free(&answer);
	return late;
}

void sstat_update(struct job *const *jobs, size_t count, struct arena *arena)
{
	struct job **const waiting = arena_take(arena, count * sizeof(struct job *));

	memcpy(waiting, jobs, count * sizeof(struct job *));
	const size_t late = ask(waiting, count, SSTAT_FEW_CALLS, arena);
	if (late > 1)
		ask(waiting, late, SSTAT_CALL_BY_NODE, arena);
}
