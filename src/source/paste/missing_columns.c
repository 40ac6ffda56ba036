#include "source/paste/missing_columns.h"

enum { IDS_SHOWN = 20 };

#define ONE(a) FIELD_BIT(a)
#define BOTH(a, b) (FIELD_BIT(a) | FIELD_BIT(b))

/* What the figures rest on: a column, or any of the sets of columns that can stand in for it. */
static const struct essential {
	enum field field;
	uint32_t needs;
	uint64_t stand_ins[3];
} essentials[] = {
	{F_STATE, NEED_OUTCOME, {0}},
	{F_ELAPSED, NEED_CPU | NEED_REQUEST, {ONE(F_ELAPSED_RAW), BOTH(F_START, F_END)}},
	{F_TIME_LIMIT, NEED_REQUEST, {ONE(F_TIME_LIMIT_RAW)}},
	{F_CPUS, NEED_CPU, {ONE(F_ALLOCATED_TRES), ONE(F_CPU_TIME), ONE(F_CPU_TIME_RAW)}},
	{F_NODES, NEED_LAYOUT, {ONE(F_ALLOCATED_TRES), ONE(F_NODE_LIST)}},
	{F_TOTAL_CPU, NEED_CPU, {BOTH(F_USER_CPU, F_SYSTEM_CPU), ONE(F_IN_TOTAL)}},
	{F_REQUESTED_MEMORY, NEED_MEMORY, {ONE(F_ALLOCATED_TRES), ONE(F_REQUESTED_TRES)}},
	{F_MAX_RSS, NEED_MEMORY, {ONE(F_IN_TOTAL), ONE(F_IN_MOST)}},
	{F_TASKS, NEED_MEMORY, {ONE(F_IN_TOTAL)}},
	{F_START, NEED_LAYOUT, {ONE(F_END)}},
};

static bool is_met(const struct essential *essential, uint64_t whole)
{
	for (size_t i = 0; i < COUNT_OF(essential->stand_ins); i++)
		if (essential->stand_ins[i] && !(essential->stand_ins[i] & ~whole))
			return true;
	return whole & FIELD_BIT(essential->field);
}

void columns_seen_note(struct columns_seen *seen, const struct assembly *assembly)
{
	const struct job *const job = &assembly->job;
	const uint32_t id = job_family_id(job) ? job_family_id(job) : assembly->command.id;

	seen->present |= assembly->cells.present;
	seen->absent |= ~assembly->cells.present;
	seen->cut |= assembly->cells.cut & ~assembly->cells.nearly_whole;
	seen->any_job_line |= !assembly->steps_only;
	if (job->step_count) {
		const struct step *const step = JOB_STEP(job, job->step_count - 1);
		seen->any_step = true;
		seen->any_wide_step |= !step_spans_job(step) &&
				       (!known(step->allocated.cpus) || step->allocated.cpus != 1);
		seen->any_second_step |= job->step_count > 1 && !step_spans_job(step) &&
					 !step_spans_job(JOB_STEP(job, job->step_count - 2));
		seen->jobs_on_one_node +=
			job->allocated.cpus != 1 && step_shows_one_node(job, step);
	} else {
		seen->jobs += job->allocated.cpus != 1;
		seen->any_added_cpus |= job->requested_memory_per == PER_JOB &&
					job->allocated.cpus > job->requested_cpus;
	}
	seen->any_started |= job->started;
	seen->any_cut_id |= job->label && strchr(job->label, '+');
	if (id && seen->ids.count <= IDS_SHOWN && !numbers_contain(&seen->ids, id)) {
		numbers_add(&seen->ids, id);
		numbers_sort(&seen->ids);
	}
}

static void add_problem(struct buffer *out, const char *words, uint64_t set)
{
	buffer_add_item(out, "; it ", words);
	fields_add_names(out, set);
}

static void add_command(struct buffer *out, const struct numbers *ids)
{
	buffer_add(out, "sacct -P -j ");
	if (!ids->count || ids->count > IDS_SHOWN)
		buffer_add(out, "JOBID");
	for (size_t i = 0; ids->count <= IDS_SHOWN && i < ids->count; i++)
		buffer_printf(out, "%s%ju", i ? "," : "", (uintmax_t)ids->items[i]);
	buffer_add(out, " -D -o " COLUMNS_TO_ASK_FOR);
}

void missing_columns_describe(struct columns_seen *seen, const struct assembly *assembly,
			      struct missing_columns *missing_columns)
{
	const struct cells *const cells = &assembly->cells;
	const bool tasks_matter = seen->any_wide_step || !seen->any_step;
	const bool order_matters = seen->any_second_step || !seen->any_step;
	/* What one command about a job lacks, the other may have had. */
	const bool joined = assembly->collector.joined;
	const uint64_t present = joined ? seen->present : seen->present & ~seen->absent;
	const bool nodes_matter =
		!seen->any_step || seen->jobs_on_one_node < (joined ? seen->jobs > 0 : seen->jobs);
	const uint64_t whole = (present & ~seen->cut) | (tasks_matter ? 0 : ONE(F_TASKS)) |
			       (order_matters ? 0 : ONE(F_START)) |
			       (nodes_matter ? 0 : ONE(F_NODES));
	uint64_t missing = seen->any_added_cpus && (cells->needs & NEED_MEMORY)
				   ? ONE(F_ALLOCATED_TRES) & ~present
				   : 0;
	uint64_t cut = seen->any_cut_id ? FIELD_BIT(F_JOB_ID) : 0;

	missing_columns->problem.length = missing_columns->command.length = 0;
	for (size_t i = 0; seen->present && i < COUNT_OF(essentials); i++) {
		const uint64_t own = FIELD_BIT(essentials[i].field);
		if (!(essentials[i].needs & cells->needs) || is_met(&essentials[i], whole))
			continue;
		if (!(present & own))
			missing |= own;
		else if (essentials[i].field != F_STATE)
			cut |= own;
	}
	if (missing)
		add_problem(&missing_columns->problem, "lacks ", missing);
	if (cut)
		add_problem(&missing_columns->problem, "has cut-off cells in ", cut);
	if (seen->any_started && !seen->any_step && (cells->needs & NEED_STEPS))
		add_problem(&missing_columns->problem, "has no lines for steps", 0);
	if (!seen->any_job_line && (present & ONE(F_ELAPSED)) && (present & ONE(F_STATE)))
		add_problem(&missing_columns->problem,
			    "has lines only for steps, which --steps shows", 0);
	if (cells->ambiguous_date)
		add_problem(&missing_columns->problem,
			    "has dates with no year, or that could be day or month first", 0);
	if (missing_columns->problem.length)
		add_command(&missing_columns->command, &seen->ids);
	numbers_free(&seen->ids);
}

static enum field lacking_for_selection(uint64_t present, const struct selection *selection)
{
	static const enum field of_list[LIST_COUNT] = {
		[LIST_ACCOUNTS] = F_ACCOUNT, [LIST_PARTITIONS] = F_PARTITION,
		[LIST_QOS] = F_QOS,	     [LIST_NAMES] = F_NAME,
		[LIST_NODES] = F_NODE_LIST,  [LIST_DIRECTORIES] = F_WORK_DIR,
	};
	const struct selection_terms *const terms = &selection->terms;

	for (size_t list = 0; list < LIST_COUNT; list++)
		if (of_list[list] && selection->lists[list].count &&
		    !(present & ONE(of_list[list])))
			return of_list[list];
	if (selection->lists[LIST_USERS].count && !(present & BOTH(F_USER, F_UID)))
		return F_USER;
	if (terms->unwanted_states && !(present & ONE(F_STATE)))
		return F_STATE;
	return (known(terms->since) || known(terms->until)) && !(present & BOTH(F_START, F_END))
		       ? F_END
		       : F_OTHER;
}

bool columns_allow_selection(const struct columns_seen *seen, const struct selection *selection,
			     const char *input, struct error *error)
{
	const enum field lacking = lacking_for_selection(seen->present, selection);

	if (selection->lists[LIST_DIRECTORIES].count && (seen->cut & ONE(F_WORK_DIR)))
		return fail(error,
			    "%s has cut-off cells in WorkDir, so --workdir would miss jobs; ask "
			    "for the output of sacct -P",
			    input);
	return !seen->present || lacking == F_OTHER ||
	       fail(error, "%s has no %s column to choose jobs by; leave out that option", input,
		    fields[lacking].name);
}
