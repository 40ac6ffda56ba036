/* --idle: a row for each running job whose GPUs or nodes stay idle over several looks. */

#include <stdlib.h>

#include "analysis/phrase.h"
#include "analysis/usage/idle_holding.h"
#include "base/clock.h"
#include "base/diagnostics.h"
#include "view/feed.h"
#include "view/listed.h"

#define LIVE (QUERY_LIVE_USAGE | QUERY_NODE_SAMPLES | QUERY_STRAY_PROCESSES)
/* After the first. Each takes a second, so a short IdleFor has fewer. */
#define MOST_LOOKS 10
#define SHORTEST_PAUSE 2.0

struct suspect {
	struct job *job;
	struct idle_holding holding;
};

struct idle_view {
	struct listed_view listed;
	struct {
		struct suspect *items;
		size_t count;
		size_t capacity;
	} suspects;
	/* Jobs that are not listed, and of which something could not be sampled. */
	size_t unjudged;
};

/* What a later look feeds. */
struct look {
	struct view view;
	struct idle_view *idle;
};

static const struct default_column table_columns[] = {
	{.name = "JobID"},
	{.name = "User"},
	{.name = "Account", .drop_order = 1},
	{.name = "Partition", .drop_order = 2},
	{.name = "JobName", .drop_order = 3},
	{.name = "Node"},
	{.name = "Note"},
	{0},
};

static bool holds_anything_idle(const struct suspect *suspect, const struct policy *policy)
{
	for (size_t node = 0; node < suspect->holding.node_count; node++)
		if (holds_idle_node(&suspect->holding, suspect->job, node, policy) ||
		    idle_gpus_held(&suspect->holding, suspect->job, node, policy))
			return true;
	return false;
}

static void free_suspect(struct suspect *suspect)
{
	idle_holding_free(&suspect->holding);
	free(suspect->job);
}

/* Keeps those that have had every look, and still hold something idle. */
static void sift(struct idle_view *idle, size_t from, size_t looks)
{
	size_t kept = from;

	for (size_t i = from; i < idle->suspects.count; i++) {
		struct suspect *const suspect = &idle->suspects.items[i];

		if (suspect->holding.looks == looks &&
		    holds_anything_idle(suspect, idle->listed.context->policy)) {
			idle->suspects.items[kept++] = *suspect;
		} else {
			idle->unjudged += suspect->holding.has_gaps;
			free_suspect(suspect);
		}
	}
	idle->suspects.count = kept;
}

static bool take_first_look(struct view *view, const struct job *job)
{
	struct idle_view *const idle = (struct idle_view *)view;
	const struct policy *const policy = idle->listed.context->policy;

	if (job->state != STATE_RUNNING || unknown_or_below(job->elapsed, policy->idle_after))
		return true;
	struct suspect *const suspect = LIST_ADD(&idle->suspects);

	*suspect = (struct suspect){.job = job_copy(job)};
	idle_holding_note(&suspect->holding, job, clock_steady(), policy);
	sift(idle, idle->suspects.count - 1, 1);
	return true;
}

static bool take_later_look(struct view *view, const struct job *job)
{
	struct idle_view *const idle = ((struct look *)view)->idle;

	for (size_t i = 0; job->state == STATE_RUNNING && i < idle->suspects.count; i++) {
		struct suspect *const suspect = &idle->suspects.items[i];

		if (suspect->job->id == job->id && suspect->job->start == job->start)
			idle_holding_note(&suspect->holding, job, clock_steady(),
					  idle->listed.context->policy);
	}
	return true;
}

static bool look_again(struct idle_view *idle, struct error *error)
{
	struct look look = {{.needs = idle->listed.view.needs, .add = take_later_look}, idle};
	const char *const cluster = idle->suspects.items->job->cluster;
	struct query_result result = {0};
	struct selection suspects;

	selection_init(&suspects);
	if (cluster)
		selection_add_cluster(&suspects, cluster);
	for (size_t i = 0; i < idle->suspects.count; i++)
		*LIST_ADD(&suspects.ids) =
			(struct job_id){.number = idle->suspects.items[i].job->id,
					.kind = ID_RAW,
					.step = ALL_STEPS,
					.members.stride = 1,
					.rank = (uint32_t)i};
	const bool read = selection_prepare(&suspects, error) &&
			  feed_view(idle->listed.context->showing, &suspects, &look.view, LIVE,
				    &result, error);

	query_result_free(&result);
	selection_free(&suspects);
	return read;
}

/* `names` gets the nodes that are idle or have an idle GPU. */
static void describe(const struct suspect *suspect, const struct policy *policy,
		     struct buffer *names, struct buffer *note)
{
	const struct idle_holding *const holding = &suspect->holding;
	struct hostlist list = {0};
	amount nodes = 0;
	amount gpus = 0;

	hostlist_expand(&list, suspect->job->node_list);
	for (size_t node = 0; node < list.count; node++) {
		const bool whole = holds_idle_node(holding, suspect->job, node, policy);
		const size_t here = idle_gpus_held(holding, suspect->job, node, policy);

		nodes += whole;
		gpus += (amount)here;
		if (whole || here)
			buffer_add_item(names, ",", hostlist_name(&list, node));
	}
	if (gpus > 0)
		phrase(note, nodes > 0 ? "{n} of {n} GPU{s} and " : "{n} of {n} GPU{s} ", gpus,
		       larger(suspect->job->allocated.gpus, (amount)holding->gpus.count));
	if (nodes > 0)
		phrase(note, "{n} of {n} node{s} ", nodes, (amount)list.count);
	phrase(note, "idle for {span}", holding->latest.time - holding->first.time);
	hostlist_free(&list);
}

static bool add_row(struct listed_view *listed, const struct suspect *suspect)
{
	struct node_use nodes = node_use_blank;
	struct buffer names = {0};
	struct buffer note = {0};
	struct row row;

	describe(suspect, listed->context->policy, &names, &note);
	nodes.name = buffer_text(&names);
	nodes.note = buffer_text(&note);
	nodes.allocated = suspect->job->allocated;
	row_of_node(&row, suspect->job, &nodes, listed->context->policy);
	const bool wanted = listing_add(&listed->listing, &row);

	buffer_free(&names);
	buffer_free(&note);
	return wanted;
}

static bool finish_idle(struct view *view, struct error *error)
{
	struct idle_view *const idle = (struct idle_view *)view;
	const amount span = idle->listed.context->policy->idle_for;
	const size_t looks = (size_t)larger(smaller(span / SHORTEST_PAUSE, MOST_LOOKS), 1);
	const double began = clock_steady();

	for (size_t look = 1; look <= looks && idle->suspects.count; look++) {
		clock_sleep(
			not_negative(began + span * (amount)look / (amount)looks - clock_steady()));
		if (!look_again(idle, error))
			return false;
		sift(idle, 0, look + 1);
	}
	for (size_t i = 0; i < idle->suspects.count; i++)
		if (!add_row(&idle->listed, &idle->suspects.items[i]))
			break;
	if (idle->unjudged)
		print_diagnostic(
			"%zu job%s could not be judged in full; 'jeff --per-node' on the same "
			"jobs says why",
			idle->unjudged, idle->unjudged == 1 ? "" : "s");
	return listing_finish(&idle->listed.listing, error);
}

static void close_idle(struct view *view)
{
	struct idle_view *const idle = (struct idle_view *)view;

	for (size_t i = 0; i < idle->suspects.count; i++)
		free_suspect(&idle->suspects.items[i]);
	free(idle->suspects.items);
	listed_view_close(view);
}

static struct view *open_idle(const struct view_context *context, struct error *error)
{
	const struct listing_defaults defaults = {
		.scope.kind = FOR_NODES,
		.table_columns = table_columns,
		.record_columns = "JobID User Account Partition JobName Node Note",
	};

	if (!context->on_site) {
		error_set(
			error, STATUS_USAGE,
			"--idle samples running jobs on their nodes, so it cannot read saved text");
		return NULL;
	}
	struct listed_view *const listed =
		listed_view_new(sizeof(struct idle_view), context, take_first_look);

	listed->view.finish = finish_idle;
	listed->view.close = close_idle;
	return listed_view_open(listed, defaults, NEED_STEPS | NEED_REQUEST | NEED_GPUS, error);
}

static void choose_running_jobs(const struct view_options *options, struct selection_terms *terms)
{
	(void)options;
	terms->unwanted_states |= ~STATE_BIT(STATE_RUNNING);
}

const struct view_type view_idle = {
	.option = "idle",
	.help = "running jobs that hold idle GPUs or nodes",
	.accepts = ACCEPTS_ROW_OPTIONS,
	.live = LIVE,
	.choose_window = choose_running_jobs,
	.open = open_idle,
};
