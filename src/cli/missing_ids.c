#include "cli/missing_ids.h"

#include "base/diagnostics.h"

enum { MISSING_SHOWN = 20 };

/* The one cluster on which the id was sought, or null. */
static const char *cluster_of(const struct selection *selection, const struct job_id *id)
{
	const struct words *const clusters = &selection->lists[LIST_CLUSTERS];

	if (id->cluster && id->cluster <= clusters->count)
		return clusters->items[id->cluster - 1];
	return clusters->count == 1 && !(selection->terms.flags & SELECT_ALL_CLUSTERS)
		       ? clusters->items[0]
		       : NULL;
}

static void print_missing(const struct showing *showing, const struct job_id *id, const char *name,
			  bool followed)
{
	const char *const cluster = cluster_of(showing->context.selection, id);
	const char *const what = id->step == ALL_STEPS ? "job" : "step";

	if (showing->site->options->paste.path)
		print_diagnostic("%s %s not found in the text", what, name);
	else
		print_diagnostic(
			"%s %s not found%s%s; check the id and -M%s", what, name,
			cluster ? " on cluster " : "", cluster ? cluster : "",
			followed ? ", and join seconds to their option with '=', as in --wait=60"
				 : ", or use --wait if it was only just submitted");
}

bool report_missing_ids(const struct showing *showing, const struct arguments *arguments,
			struct query_result *result, struct error *error)
{
	const struct selection *const selection = showing->context.selection;
	const struct selection unfiltered = selection_without_filters(selection);
	const struct job_id *const ids = selection->ids.items;
	const bool none_shown = !result->jobs;
	size_t said = 0;

	/* A job that exists, and that the filters left out, is not missing. */
	if (result->missing && selection_has_filters(selection)) {
		query_result_free(result);
		if (!feed_view(showing, &unfiltered, NULL, 0, result, error))
			return false;
	}
	output_flush(showing->context.output);
	if (none_shown && result->missing < selection_rank_count(selection))
		print_diagnostic("no named job passes the filters; leave them out to see it");
	for (size_t i = 0; result->missing && i < selection->ids.count; i++)
		if ((!i || ids[i].rank != ids[i - 1].rank) && !result->found[ids[i].rank] &&
		    said++ < MISSING_SHOWN)
			print_missing(showing, &ids[i], arguments->names.items[ids[i].rank],
				      arguments->followed);
	if (said > MISSING_SHOWN)
		print_diagnostic("%zu more were not found", said - MISSING_SHOWN);
	*error = (struct error){.status = STATUS_NOT_FOUND};
	return !result->missing;
}
