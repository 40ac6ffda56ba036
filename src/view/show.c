#include "view/show.h"

#include "base/clock.h"
#include "view/first_look.h"
#include "view/with_past.h"

/* What a view is shown beside its jobs. Each may be null. */
struct beside {
	const struct job *subject;
	/* The jobs that count as past runs, if the caller chose them. */
	const struct selection *chosen;
	/* If this comes to be set, or an id names no job, the view is not finished. */
	const bool *withdrawn;
};

/* If none of the ids named a job, the view shows nothing, not even an empty table. */
static bool show_selection(const struct showing *showing, const struct selection *selection,
			   struct beside beside, struct query_result *result, struct error *error)
{
	struct view_context context = showing->context;
	struct past_runs past = {0};
	struct job_scripts scripts = {0};
	const bool reads_past = showing->type->wants_past_runs && !context.options->same_input &&
				(selection->ids.count ||
				 (!context.on_site && showing->type->wants_past_runs_unnamed));

	context.selection = selection;
	context.result = result;
	context.showing = showing;
	context.window_cut_at = &showing->site->window_cut_at;
	context.scripts = &scripts;
	context.subject = beside.subject;
	context.subject_was_chosen = !showing->context.selection->ids.count;
	context.past = reads_past ? &past : NULL;
	struct view *view = showing->type->open(&context, error);

	if (!view)
		return false;
	if (reads_past)
		view = with_past_runs(&context, view, beside.chosen, &past);
	bool shown = feed_view(showing, selection, view,
			       showing->type->live | (reads_past ? QUERY_ANOTHER_FOLLOWS : 0),
			       result, error);
	const bool all_missing =
		!result->jobs && result->missing && !selection_has_filters(selection);
	const bool withdrawn = beside.withdrawn && (*beside.withdrawn || result->missing);

	if (shown && !withdrawn && (!all_missing || showing->type->imitates_seff))
		shown = view->finish(view, error);
	view->close(view);
	job_scripts_free(&scripts);
	return shown;
}

/* Shows other jobs than were named. Of those, `named` hears only how many could not be tested. */
static bool show_related(const struct showing *showing, struct selection *related,
			 struct beside beside, struct query_result *named, struct error *error)
{
	struct query_result result = {0};
	const bool shown = selection_prepare(related, error) &&
			   show_selection(showing, related, beside, &result, error);

	named->untested += result.untested;
	query_result_free(&result);
	return shown;
}

/* With no ids, the selected jobs must be runs of one workload. */
static bool is_one_workload(const struct showing *showing, const struct first_look *look,
			    struct error *error)
{
	const struct script_file *const script = showing->context.script;

	if (!look->latest && script)
		error_set(error, STATUS_NOTHING,
			  "found no past run of %s; add the id of a job that it ran, --name if "
			  "sbatch was given one, -u if it is another's, or -S to look further back",
			  script->path);
	else if (!look->latest)
		error_set(error, STATUS_NOTHING,
			  "no job matches; check the name, which may be a glob such as '*align*', "
			  "or use -S to look further back");
	else if (look->workloads.mixed)
		error_set(error, STATUS_NOTHING,
			  "the chosen jobs are not runs of one workload; name a job, narrow "
			  "the choice, or use '--by user,rule'");
	return look->latest && !look->workloads.mixed;
}

/* An array's script serves all its tasks, so advice on one must cover them all. */
static bool show_whole_arrays(const struct showing *showing, struct query_result *result,
			      struct error *error)
{
	const struct view_context *const context = &showing->context;
	const struct selection *const selection = context->selection;
	const bool whole_text = !context->on_site && !selection_has_filters(selection);
	struct first_look look;
	bool shown = first_look_take(showing, &look, 0, 0, result, error);

	if (shown && (selection->ids.count || (selection->terms.flags & SELECT_NO_JOB))) {
		look.families.terms.flags |= result->jobs ? 0 : SELECT_NO_JOB;
		/* An id that the filters leave out is no error, and must not end in silence. */
		shown = (result->missing && !selection_has_filters(selection)) ||
			show_related(showing, &look.families, (struct beside){0}, result, error);
	} else if (shown &&
		   (!look.families.ids.count ? look.latest || whole_text
					     : whole_text && (look.workloads.mixed ||
							      context->options->same_input))) {
		/* A paste may be all that its sender wants covered, and may have no ids to name the
		 * latest by. */
		query_result_free(result);
		shown = show_selection(showing, selection, (struct beside){0}, result, error);
	} else if (shown) {
		shown = is_one_workload(showing, &look, error) &&
			show_related(showing, &look.families, (struct beside){.chosen = selection},
				     result, error);
	}
	first_look_free(&look);
	return shown;
}

/* Watches for a task or a component that was named by its own raw id. */
struct family_check {
	const struct selection *selection;
	const struct job *job;
	bool has_part;
};

static void check_id(void *context, const struct job_id *id)
{
	struct family_check *const check = context;

	check->has_part |= id->number != job_family_id(check->job);
}

static void check_family(void *context, const struct job *job)
{
	struct family_check *const check = context;

	check->job = job;
	selection_visit_ids(check->selection, job, check_id, check);
}

static bool has_only_plain_ids(const struct selection *selection)
{
	for (size_t i = 0; i < selection->ids.count; i++)
		if (selection->ids.items[i].kind != ID_FAMILY)
			return false;
	return selection->ids.count && !selection->terms.flags && !selection_has_steps(selection) &&
	       !selection_has_filters(selection);
}

/* Plain ids nearly always name whole arrays already, which then need be read only once. */
static bool show_plain_ids_first(const struct showing *showing, struct query_result *result,
				 struct error *error)
{
	struct family_check check = {.selection = showing->context.selection};
	struct showing checked = *showing;

	if (showing->observe || !has_only_plain_ids(check.selection))
		return show_whole_arrays(showing, result, error);
	checked.observe = check_family;
	checked.observer = &check;
	const bool shown =
		show_selection(&checked, check.selection,
			       (struct beside){.withdrawn = &check.has_part}, result, error);

	if (!shown || !check.has_part)
		return shown;
	query_result_free(result);
	return show_whole_arrays(showing, result, error);
}

static bool select_earlier(const struct showing *showing, const struct job *job,
			   struct selection *earlier, struct error *error)
{
	const amount since = showing->context.selection->terms.since;
	struct buffer text = {0};

	job_add_rule(&text, job);
	if (!text.length)
		return fail(error,
			    "the job has no name to find its history by; the text needs JobName");
	words_add_buffer(&earlier->lists[LIST_RULES], &text);
	if (job->user)
		words_add(&earlier->lists[LIST_USERS], job->user);
	if (job->cluster)
		words_add(&earlier->lists[LIST_CLUSTERS], job->cluster);
	if (showing->context.on_site) {
		const amount end = or_else(job->end, clock_now()) + 1;

		/* Later runs are evidence too. Other tasks of its array may not even have ended. */
		earlier->terms.until =
			job->array_id ? UNKNOWN
				      : smaller(end + PAST_RUN_WINDOW, larger(clock_now(), end));
		earlier->terms.since = not_negative(end - HISTORY_WINDOW);
	}
	earlier->terms.since = or_else(since, earlier->terms.since);
	earlier->terms.flags = SELECT_KILLS_PASS | (known(since) ? 0 : SELECT_FLEXIBLE_WINDOW);
	earlier->test = showing->context.selection->test;
	return true;
}

/* One id that is a job on several clusters stands for the one that ended last. */
static bool names_several(const struct selection *selection, const struct job_ids *families)
{
	for (size_t i = 1; i < families->count; i++)
		if (families->items[i].number != families->items[0].number ||
		    selection_rank_count(selection) > 1)
			return true;
	return false;
}

/* The first look read only what tells jobs apart. */
static bool read_latest_whole(const struct showing *showing, struct first_look *look,
			      struct error *error)
{
	struct showing by_id = *showing;
	struct query_result result = {0};
	struct first_look again = {0};

	by_id.context.selection =
		look->families.ids.count ? &look->families : showing->context.selection;
	by_id.observe = NULL;
	const bool read =
		selection_prepare(&look->families, error) &&
		first_look_take(&by_id, &again, NEED_EVERYTHING, QUERY_LIVE_USAGE, &result, error);
	struct job *const brief = look->latest;

	look->latest = again.latest;
	again.latest = brief;
	first_look_free(&again);
	query_result_free(&result);
	return read;
}

static bool show_earlier(const struct showing *showing, struct query_result *result,
			 struct error *error)
{
	const struct selection *const selection = showing->context.selection;
	const bool named = selection->ids.count || (selection->terms.flags & SELECT_NO_JOB);
	struct first_look look;
	struct selection earlier;
	struct selection subjects = *selection;
	struct showing first = *showing;

	/* The test is for the jobs that the named one is set beside. */
	subjects.test = named ? NULL : selection->test;
	first.context.selection = &subjects;
	bool shown = first_look_take(&first, &look, named ? NEED_EVERYTHING : 0,
				     named ? QUERY_LIVE_USAGE : 0, result, error);

	selection_init(&earlier);
	if (shown && named && names_several(selection, &look.families.ids))
		shown = fail_usage(error, "--%s takes one job; name it", showing->type->option);
	else if (shown && !named)
		shown = is_one_workload(showing, &look, error) &&
			read_latest_whole(showing, &look, error);
	if (shown && look.latest && named)
		shown = select_earlier(showing, look.latest, &earlier, error) &&
			show_related(showing, &earlier, (struct beside){.subject = look.latest},
				     result, error);
	else if (shown && look.latest) {
		query_result_free(result);
		subjects.terms.flags |= SELECT_KILLS_PASS;
		shown = show_selection(&first, &subjects, (struct beside){.subject = look.latest},
				       result, error);
	}
	selection_free(&earlier);
	first_look_free(&look);
	return shown;
}

/* Where a job has the id itself, the other tasks of its array need no fetching. */
static bool show_raw_id_first(const struct showing *showing, struct query_result *result,
			      struct error *error)
{
	const struct selection *const selection = showing->context.selection;

	if (selection->ids.count == 1 && selection->ids.items->kind == ID_FAMILY) {
		struct showing by_raw_id = *showing;
		struct selection raw = *selection;
		struct job_id id = *selection->ids.items;

		id.kind = ID_RAW;
		raw.ids.items = raw.ids_by_number = &id;
		by_raw_id.context.selection = &raw;
		if (show_selection(&by_raw_id, &raw, (struct beside){0}, result, error))
			return true;
		if (error->status != STATUS_NOT_FOUND)
			return false;
		query_result_free(result);
	}
	return show_selection(showing, selection, (struct beside){0}, result, error);
}

bool show_view(const struct showing *showing, struct query_result *result, struct error *error)
{
	*result = (struct query_result){0};
	switch (showing->type->jobs) {
	case JOBS_WHOLE_ARRAYS:
		return show_plain_ids_first(showing, result, error);
	case JOBS_EARLIER:
		return show_earlier(showing, result, error);
	case JOBS_RAW_ID_FIRST:
		return show_raw_id_first(showing, result, error);
	default:
		return show_selection(showing, showing->context.selection, (struct beside){0},
				      result, error);
	}
}
