/* --steps: a row for each step. */

#include "view/listed.h"

static const struct default_column table_columns[] = {
	{.name = "JobID"},
	{.name = "JobName", .drop_order = 5},
	{.name = "State"},
	{.name = "Elapsed"},
	{.name = "NNodes", .drop_order = 1, .hiding = HIDE_IF_SAME},
	{.name = "NTasks", .drop_order = 3},
	{.name = "AllocCPUS", .drop_order = 4},
	{.name = "CPUEff"},
	{.name = "MaxRSS", .drop_order = 2},
	{.name = "MemUsed"},
	{.name = "MemEff", .drop_order = 6},
	{.name = "GPUs", .drop_order = 4, .hiding = HIDE_WITHOUT_GPUS},
	{.name = "GPUPeak", .drop_order = 8, .hiding = HIDE_WITHOUT_GPUS},
	{.name = "GPUMem", .drop_order = 6, .hiding = HIDE_IF_EMPTY},
	{.name = "Timeline", .terminal_only = true, .drop_order = 7, .hiding = HIDE_IF_EMPTY},
	{0},
};

static bool add_steps(struct view *view, const struct job *job)
{
	struct listed_view *const listed = (struct listed_view *)view;
	struct row row;

	for (size_t i = 0; i < job->step_count; i++) {
		if (!selection_names_step(listed->context->selection, job, JOB_STEP(job, i)->id))
			continue;
		row_of_step(&row, job, i, view->needs, listed->context->policy);
		if (!listing_add(&listed->listing, &row))
			return false;
	}
	return true;
}

static struct view *open_steps(const struct view_context *context, struct error *error)
{
	const struct listing_defaults defaults = {
		.scope.kind = FOR_STEPS,
		.table_columns = table_columns,
		.record_columns = "JobID JobName State ExitCode NNodes NTasks AllocCPUS Start End "
				  "Elapsed TotalCPU CPUEff AllocMem MaxRSS MemUsed MemEff",
	};

	return listed_view_open(listed_view_new(sizeof(struct listed_view), context, add_steps),
				defaults, NEED_STEPS | NEED_OUTCOME | NEED_GPUS, error);
}

const struct view_type view_steps = {
	.option = "steps",
	.help = "a row for each step",
	.accepts = ACCEPTS_ROW_OPTIONS,
	.live = QUERY_LIVE_USAGE,
	.open = open_steps,
};
