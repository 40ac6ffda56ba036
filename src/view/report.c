/* The report: seff's block and jeff's remarks for each job, and a summary for each whole array. */
#include <stdlib.h>

#include "view/pages.h"
#include "view/remarks.h"
#include "view/seff_block.h"
#include "view/summary.h"

struct report {
	struct listed_view listed;
	/* The array whose tasks are coming, or 0. */
	uint32_t array;
	struct summary summary;
};

static void render(const struct view_context *context, const struct row *row, struct buffer *out)
{
	struct remarks remarks = remarks_as_lines(context->output, out);

	if (context->style->debug)
		seff_block_add_debug(out, &row->assessment);
	seff_block_add(out, &row->assessment, false);
	remarks_on_job(&remarks, &row->assessment);
	if (remarks_call_for_advice(row))
		remarks_on_advice(&remarks, &row->demand, &row->advice, &row->assessment);
	if (context->help_url && row->assessment.findings)
		buffer_add(&remarks.text, context->help_url);
	remarks_say(&remarks, "Help", TONE_PLAIN);
	remarks_free(&remarks);
}

static void end_array(struct report *report)
{
	struct writer *const writer = report->listed.listing.writer;
	struct buffer text = {0};

	if (!report->array)
		return;
	summary_write(&report->summary, &text);
	if (report->summary.distribution.demand.jobs)
		writer->emit(writer, text.bytes, text.length);
	summary_free(&report->summary);
	buffer_free(&text);
	report->array = 0;
}

static bool add(struct view *view, const struct job *job)
{
	struct report *const report = (struct report *)view;
	const struct view_context *const context = report->listed.context;
	const bool ranked = context->style->sort || context->style->limit != SIZE_MAX;

	if (report->array && job->array_id == report->array) {
		summary_add(&report->summary, job, view->needs);
		return true;
	}
	end_array(report);
	if (ranked || !selection_names_array(context->selection, job))
		return listed_view_add_job(view, job);
	report->array = job->array_id;
	summary_init(&report->summary, context, &report->listed.listing.where);
	summary_add(&report->summary, job, view->needs);
	return output_continue(context->output);
}

static bool finish(struct view *view, struct error *error)
{
	end_array((struct report *)view);
	return listed_view_finish(view, error);
}

static void close_report(struct view *view)
{
	summary_free(&((struct report *)view)->summary);
	listed_view_close(view);
}

struct view *view_report(const struct view_context *context, struct error *error)
{
	const uint32_t needs = NEEDS_FOR_SEFF_BLOCK | NEEDS_FOR_FINDINGS | NEEDS_FOR_ADVICE |
			       NEEDS_FOR_SUMMARY | NEED_GPU_USE;
	struct report *const report = listed_view_new(sizeof *report, context, add);

	report->listed.view.finish = finish;
	report->listed.view.close = close_report;
	return listed_view_ready(&report->listed, pages_open(&report->listed, render, needs, error),
				 0);
}

struct either {
	struct view view;
	struct view *report;
	struct view *table;
	/* The only job so far, until a second one shows that there are several. */
	struct job *first;
	bool several;
};

static bool add_to_either(struct view *view, const struct job *job)
{
	struct either *const either = (struct either *)view;
	bool wanted = true;

	if (!either->first) {
		either->first = job_copy(job);
		return true;
	}
	if (!either->several)
		wanted = either->table->add(either->table, either->first);
	either->several = true;
	return wanted && either->table->add(either->table, job);
}

static bool finish_either(struct view *view, struct error *error)
{
	const struct either *const either = (const struct either *)view;

	if (either->several || !either->first)
		return either->table->finish(either->table, error);
	either->report->add(either->report, either->first);
	return either->report->finish(either->report, error);
}

static void close_either(struct view *view)
{
	struct either *const either = (struct either *)view;

	either->report->close(either->report);
	either->table->close(either->table);
	free(either->first);
	free(either);
}

struct view *view_report_or_jobs(const struct view_context *context, struct error *error)
{
	struct view *const report = view_report(context, error);
	struct view *const table = report ? view_jobs(context, error) : NULL;

	if (!table) {
		if (report)
			report->close(report);
		return NULL;
	}
	struct either *const either = alloc_zeroed(1, sizeof *either);
	*either = (struct either){
		{report->needs | table->needs, add_to_either, finish_either, close_either},
		report,
		table,
		NULL,
		false};
	return &either->view;
}
