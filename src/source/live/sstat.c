#include "source/live/sstat.h"

#include <stdlib.h>

#include "slurm/runs.h"
#include "source/sacct/layout.h"
#include "source/sacct/lines.h"
#include "source/slurm_command.h"

#define COLUMNS                                                                                    \
	"JobID,NTasks,Nodelist,TRESUsageInTot,TRESUsageInMax,TRESUsageInMaxNode,"                  \
	"TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInAve,TRESUsageOutTot"

enum { PATIENCE_SECONDS = 3, JOBS_PER_CALL = 100, CALLS_AT_ONCE = 8 };

static struct job *find_job(const struct line_id *id, struct job *const *jobs, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct job *const job = jobs[i];
		if (id->id ? id->id == job->id
			   : id->array_id == job->array_id && id->array_task == job->array_task &&
				     id->het_id == job->het_id && id->het_offset == job->het_offset)
			return job;
	}
	return NULL;
}

/* The step, or a new one if the database has yet to hear of it; null if it has ended there. */
static struct step *find_step(struct job *job, const struct line_id *id, struct arena *arena)
{
	struct step fresh = step_blank;

	for (size_t i = job->step_count; i--;)
		if (job->steps[i].id == id->step)
			return job->steps[i].open ? &job->steps[i] : NULL;
	fresh.id = id->step;
	fresh.state = STATE_RUNNING;
	fresh.open = true;
	fresh.start = job->start;
	const struct job before = *job;
	job->steps = &fresh;
	job->step_count = 1;
	runs_join_steps(&before, job, arena);
	return &job->steps[job->step_count - 1];
}

/* sstat's totals are of this moment, and leave out what has exited; its extremes are peaks. */
static void take_usage(struct cells *cells, struct step *step, struct arena *arena)
{
	const amount answering = if_positive(cell_count(cells, F_TASKS));
	const char *const node_list = cell_text(cells, F_NODE_LIST);

	line_read_usage(cells, step, arena);
	step->live = step->reported;
	step->present_memory = step->memory.total;
	step->tasks = or_else(step->tasks, answering);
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

/* sstat exits with 0 whatever happens, so only its words tell an ended step from a failure. */
static enum gap gap_of(const struct job *job, struct child *sstat)
{
	const char *const message = buffer_text(&sstat->message);
	bool unanswered = !job->step_count;

	for (size_t i = 0; i < job->step_count; i++) {
		const struct step *const step = &job->steps[i];
		unanswered |=
			step->open && !step->live && !known(step->end) && step->id != STEP_EXTERN;
	}
	if (!unanswered)
		return GAP_NONE;
	if (strcasestr(message, "denied") || strstr(message, "Invalid user"))
		return GAP_NOT_OWNER;
	const bool ended = !*message || strstr(message, "no steps running") ||
			   strstr(message, "Invalid job id");
	return sstat->succeeded && ended ? GAP_OUT_OF_DATE : GAP_NO_ANSWER;
}

static void start_call(struct child *call, struct job *const *jobs, size_t count)
{
	struct words arguments = {0};
	struct buffer ids = {0};

	for (size_t i = 0; i < count; i++)
		buffer_printf(&ids, "%s%u", i ? "," : "", jobs[i]->id);
	words_add_buffer(&arguments, &ids);
	slurm_command_start(call, "sstat -a -P -n --noconvert -o " COLUMNS " -j", &arguments);
	words_free(&arguments);
}

/* Spreads the jobs over calls that run together, and returns those whose call took too long. */
static size_t ask(struct job **jobs, size_t count, size_t per_call, struct arena *arena)
{
	const size_t call_count = (count + per_call - 1) / per_call;
	struct child *const calls = alloc_zeroed(call_count, sizeof *calls);
	size_t late = 0;

	for (size_t first = 0; first < count; first += per_call)
		start_call(&calls[first / per_call], jobs + first,
			   count - first < per_call ? count - first : per_call);
	child_collect(calls, call_count, PATIENCE_SECONDS);
	for (size_t i = 0; i < call_count; i++)
		if (calls[i].succeeded)
			sstat_apply(buffer_text(&calls[i].output), COLUMNS, jobs, count, arena);
	for (size_t i = 0; i < count; i++) {
		jobs[i]->gap = gap_of(jobs[i], &calls[i / per_call]);
		if (calls[i / per_call].timed_out)
			jobs[late++] = jobs[i];
	}
	for (size_t i = 0; i < call_count; i++)
		child_free(&calls[i]);
	free(calls);
	return late;
}

/* sstat asks one job after another, so a slow node holds up its call; that call is then split. */
void sstat_update(struct job *const *jobs, size_t count, struct arena *arena)
{
	struct job **const waiting = arena_take(arena, count * sizeof(struct job *));

	memcpy(waiting, jobs, count * sizeof(struct job *));
	const size_t late = ask(waiting, count, JOBS_PER_CALL, arena);
	if (late > 1)
		ask(waiting, late, (late + CALLS_AT_ONCE - 1) / CALLS_AT_ONCE, arena);
}
