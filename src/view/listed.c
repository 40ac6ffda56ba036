#include "view/listed.h"

#include <stdlib.h>

#include "view/caveats.h"
#include "view/window.h"

void *listed_view_new(size_t size, const struct view_context *context,
		      bool (*add)(struct view *, const struct job *))
{
	struct listed_view *const listed = alloc_zeroed(1, size);

	listed->view =
		(struct view){.add = add, .finish = listed_view_finish, .close = listed_view_close};
	listed->context = context;
	return listed;
}

struct view *listed_view_ready(struct listed_view *listed, bool opened, uint32_t needs)
{
	listed->view.needs = listed->listing.needs | needs;
	if (opened)
		return &listed->view;
	listed->view.close(&listed->view);
	return NULL;
}

static void add_notes(struct listed_view *listed)
{
	const struct view_context *const context = listed->context;
	struct listing *const listing = &listed->listing;
	struct buffer text = {0};

	window_describe(context, &text);
	listing_add_note(listing, "Window", &text);
	if (listing->kind == FOR_JOBS && listing->where.count)
		context->result->runaways = listing->runaways;
	caveat_take_runaways(context->result, &text);
	listing_add_note(listing, "Note", &text);
	caveat_take_left_out(context, &text);
	listing_add_note(listing, "Left out", &text);
}

bool listed_view_finish(struct view *view, struct error *error)
{
	struct listed_view *const listed = (struct listed_view *)view;

	if (listed->listing.with_notes)
		add_notes(listed);
	return listing_finish(&listed->listing, error);
}

void listed_view_close(struct view *view)
{
	listing_close(&((struct listed_view *)view)->listing);
	free(view);
}

struct view *listed_view_open(struct listed_view *listed, struct listing_defaults defaults,
			      uint32_t needs, struct error *error)
{
	const struct view_context *const context = listed->context;

	defaults.ordered = context->selection->ids.count > 0;
	bool opened =
		listing_open(&listed->listing, context->output, context->style, &defaults, error);

	/* The kills that passed --filter for the sake of the advice get no row. */
	if (opened && (context->selection->terms.flags & SELECT_KILLS_PASS))
		opened = where_add_all(&listed->listing.where, &context->style->filter,
				       defaults.scope, error);
	listed->listing.needs |= listed->listing.where.needs;
	return listed_view_ready(listed, opened, needs);
}

bool listed_view_add_job(struct view *view, const struct job *job)
{
	struct listed_view *const listed = (struct listed_view *)view;
	struct row row;

	view_advised_row(listed->context, job, view->needs, &row);
	return listing_add(&listed->listing, &row);
}

const struct default_column job_table_columns[] = {
	{.name = "JobID"},
	{.name = "Cluster", .drop_order = 7, .hiding = HIDE_IF_SAME},
	{.name = "User", .drop_order = 5, .hiding = HIDE_IF_SAME},
	{.name = "JobName", .drop_order = 4},
	{.name = "State"},
	{.name = "Elapsed", .drop_order = 6},
	{.name = "TimeEff", .drop_order = 3},
	{.name = "AllocCPUS", .drop_order = 2},
	{.name = "CPUEff"},
	{.name = "AllocMem", .drop_order = 1},
	{.name = "MemEff"},
	{.name = "MaxRSS", .hiding = HIDE_UNLESS_STAND_IN},
	{.name = "GPUs", .drop_order = 7, .hiding = HIDE_WITHOUT_GPUS},
	{.name = "GPUEff", .drop_order = 7, .hiding = HIDE_IF_EMPTY},
	{.name = "GPUPeak", .drop_order = 7, .hiding = HIDE_WITHOUT_GPUS},
	{.name = "Findings", .drop_order = 8},
	{0},
};
