#include "source/sacct/assembly.h"

#include <stdlib.h>

#define CPU_FIELDS (FIELD_BIT(F_TOTAL_CPU) | FIELD_BIT(F_USER_CPU))
#define SAMPLE_FIELDS                                                                              \
	(FIELD_BIT(F_MAX_RSS) | FIELD_BIT(F_AVE_RSS) | FIELD_BIT(F_IN_TOTAL) | FIELD_BIT(F_IN_MOST))

void assembly_init(struct assembly *assembly, const struct selection *selection, struct sink *sink)
{
	const uint32_t needs = selection->terms.needs;

	*assembly = (struct assembly){.collector = {.selection = selection, .sink = sink},
				      .cells = {.needs = needs, .wanted = fields_needed(needs)},
				      .of_jobs = fields_with(FIELD_OF_JOBS),
				      .of_steps = fields_with(FIELD_OF_STEPS)};
}

/* sacct's output may follow with no command above it, and has lines for jobs or their times. */
static bool is_from_sstat(const struct assembly *assembly)
{
	const uint64_t columns = assembly->job_columns;

	return assembly->command.is_sstat && assembly->job.step_count &&
	       (assembly->steps_only || !(columns & FIELD_IDS)) &&
	       !(columns & (FIELD_BIT(F_STATE) | FIELD_BIT(F_ELAPSED) | CPU_FIELDS));
}

/* sstat shows only steps that are running, with their usage so far. */
static void mark_as_running(struct job *job, struct arena *arena)
{
	job->state = STATE_RUNNING;
	for (size_t i = 0; i < job->step_count; i++) {
		struct step *const step = job_step_to_change(job, i, arena);

		step->open = step->live = true;
	}
}

/* For lines that lack the job's id, or the step's. A command names only the job right under it. */
static void name_by_command(struct job *job, struct command_above *command)
{
	if (!command->id)
		return;
	if (!job_family_id(job) && !job->label)
		job->id = command->id;
	if (job->step_count == 1 && job->steps[0].id == STEP_UNNAMED)
		job->steps[0].id = command->step;
	command->id = 0;
}

static bool may_be_wanted(struct assembly *assembly)
{
	/* In a short paste, another command may give the same tasks by their raw ids alone. */
	enum { TASKS_IN_SHORT_PASTE = 1000 };
	const struct selection *const selection = assembly->collector.selection;
	const struct job *const job = &assembly->job;

	if (job->array_id && job->array_id == selection->terms.unwanted_array &&
	    ++assembly->unwanted_tasks > TASKS_IN_SHORT_PASTE)
		return false;
	/* A SLUID names one row of a job whose other rows are needed too. */
	return !selection->ids.count || selection_rank(selection, job) != RANK_NONE ||
	       job->key >> 52;
}

void assembly_end_job(struct assembly *assembly)
{
	struct job *const job = &assembly->job;

	if (!assembly->has_job)
		return;
	if (is_from_sstat(assembly))
		mark_as_running(job, &assembly->arena);
	name_by_command(job, &assembly->command);
	if (assembly->pasted &&
	    !(job->step_count && (assembly->job_columns & (CPU_FIELDS | SAMPLE_FIELDS))))
		job->why_no_usage = NO_USAGE_NOT_PASTED;
	/* That is all that an idle allocation has, but more often the other lines were left out. */
	job->may_lack_steps |=
		assembly->pasted && job->step_count == 1 && job->steps[0].id == STEP_EXTERN;
	if (may_be_wanted(assembly))
		run_collector_add(&assembly->collector, job, assembly->job_columns,
				  assembly->steps_only);
	assembly->has_job = false;
	job->step_count = 0;
}

void assembly_end_text(struct assembly *assembly)
{
	assembly_end_job(assembly);
	arena_reset(&assembly->arena);
}

/*
 * Where the id does not tell, a step shows by what its line has and lacks. That covers a paste
 * with no JobID, ids that are cut off, and "123.0" after a spreadsheet has made it "123".
 */
static bool is_step(const struct assembly *assembly, const struct line_id *id)
{
	const uint64_t filled = assembly->cells.filled;

	if (id->is_step)
		return true;
	if (!assembly->has_job || !line_is_of(id, &assembly->job) || (filled & assembly->of_jobs))
		return false;
	if ((filled & assembly->of_steps) || (assembly->job_filled & assembly->of_jobs))
		return true;
	return id->step != STEP_UNNAMED ||
	       (assembly->job_filled & ~filled & FIELD_BIT(F_REQUESTED_MEMORY));
}

static void begin_job(struct assembly *assembly, const struct job *job, bool steps_only)
{
	assembly->job = *job;
	job_take_steps(&assembly->job, &job_blank);
	assembly->job.abridged = assembly->abridged;
	assembly->job.may_lack_steps =
		steps_only && assembly->pasted && !assembly->command.is_sstat;
	assembly->has_job = true;
	assembly->steps_only = steps_only;
	assembly->job_filled = steps_only ? 0 : assembly->cells.filled;
	assembly->job_columns = assembly->cells.present;
}

void assembly_take_record(struct assembly *assembly, const struct job *job, uint64_t columns)
{
	assembly_end_job(assembly);
	assembly->command.id = 0;
	assembly->cells.present = assembly->cells.filled = columns;
	assembly->cells.cut = 0;
	begin_job(assembly, job, false);
}

/* A spreadsheet makes "123.10" into "123.1", which shows by its following "123.9". */
static int32_t with_lost_zeros(const struct assembly *assembly, int32_t step)
{
	const size_t count = assembly->job.step_count;
	const int64_t next = count ? (int64_t)JOB_STEP(&assembly->job, count - 1)->id + 1 : 0;
	int64_t padded = step;

	while (padded > 0 && padded < next)
		padded *= 10;
	return padded == next && next <= INT32_MAX ? (int32_t)next : step;
}

static void add_step(struct assembly *assembly, const struct step *step)
{
	struct job *const job = &assembly->job;

	if (job->step_count < PLAIN_STEPS) {
		job->steps = assembly->steps = alloc_grow(assembly->steps, &assembly->step_capacity,
							  job->step_count + 1, sizeof *step);
		job->steps[job->step_count++] = *step;
		return;
	}
	*job_add_step(job, &assembly->arena) = *step;
	job_pack_full_batch(job, &assembly->arena);
}

static void take_step(struct assembly *assembly, struct line_id *id)
{
	struct cells *const cells = &assembly->cells;
	struct step step;
	struct job job;

	if (!id->is_step && id->conclusive)
		id->step = 0;
	line_read_step(cells, id, &step, &assembly->arena);
	if (cells->bad)
		return;
	if (!assembly->has_job || (id->conclusive && !line_is_of(id, &assembly->job))) {
		assembly_end_job(assembly);
		line_begin_job(cells, id, &job, &assembly->arena);
		begin_job(assembly, &job, true);
	}
	if (assembly->pasted)
		step.id = with_lost_zeros(assembly, step.id);
	add_step(assembly, &step);
}

static void take_job(struct assembly *assembly, struct line_id *id)
{
	struct cells *const cells = &assembly->cells;
	struct job job;
	struct step folded;

	/* Several jobs under one id are an array's tasks. */
	if (assembly->has_job && !assembly->command.is_sstat)
		assembly->command.id = 0;
	assembly_end_job(assembly);
	arena_reset(&assembly->arena);
	line_begin_job(cells, id, &job, &assembly->arena);
	line_read_job(cells, &job, &assembly->arena);
	/* Up to 21.08, sacct folds a job's only step into the job's line. */
	const bool has_step = cells->filled & SAMPLE_FIELDS;
	if (has_step) {
		id->step = line_step_by_name(cells);
		if (id->step == STEP_UNNAMED && id->conclusive)
			id->step = 0;
		line_read_step(cells, id, &folded, &assembly->arena);
	}
	if (cells->bad)
		return;
	begin_job(assembly, &job, false);
	if (has_step)
		add_step(assembly, &folded);
}

bool assembly_take(struct assembly *assembly)
{
	struct line_id id = line_read_id(&assembly->cells);

	if (assembly->cells.bad)
		return false;
	if (is_step(assembly, &id))
		take_step(assembly, &id);
	else
		take_job(assembly, &id);
	return !assembly->cells.bad;
}

void assembly_note_omission(struct assembly *assembly)
{
	assembly->abridged = assembly->job.abridged = assembly->job.may_lack_steps = true;
}

bool assembly_fail(const struct assembly *assembly, const char *input, size_t line,
		   struct error *error)
{
	const struct cells *const cells = &assembly->cells;

	return fail(error, "%s, line %zu: %s is '%.60s', not %s; use the text as sacct printed it",
		    input, line, fields[cells->bad].name, cells->text[cells->bad], cells->expected);
}

void assembly_free(struct assembly *assembly)
{
	run_collector_free(&assembly->collector);
	free(assembly->steps);
	arena_free(&assembly->arena);
}
