/* --by: a row for each group of jobs that have the same values in some columns. */

#include "base/clock.h"
#include "output/rows/grouping.h"
#include "slurm/moment.h"
#include "view/listed.h"
#include "view/unchosen.h"
#include "view/waste_chart.h"
#include "view/window.h"

#define SUMS                                                                                       \
	"Jobs Unmeasured CPUHours IdleCPUHours UnseenCPUHours CPUEff IdleMemGBHours MemEff "       \
	"TimeEff GPUHours"

static const struct default_column sum_columns[] = {
	{.name = "Covered", .hiding = HIDE_IF_EMPTY},
	{.name = "Jobs"},
	{.name = "CPUHours", .drop_order = 7},
	{.name = "WastedCPUHours"},
	{.name = "WastedGPUHours", .drop_order = 8, .hiding = HIDE_WITHOUT_GPUS},
	{.name = "WastedBy", .drop_order = 6, .hiding = HIDE_IF_EMPTY},
	{.name = "UnmeasuredCPUHours", .drop_order = 4},
	{.name = "CPUEff"},
	{.name = "IdleMemGBHours", .drop_order = 2},
	{.name = "MemEff", .drop_order = 5},
	{.name = "TimeEff", .drop_order = 1},
	{.name = "GPUHours", .drop_order = 3, .hiding = HIDE_WITHOUT_GPUS},
	{.name = "GPUEff", .drop_order = 3, .hiding = HIDE_IF_EMPTY},
	{.name = "GPUPeak", .drop_order = 3, .hiding = HIDE_IF_EMPTY},
	{0},
};

static const struct default_column advice_columns[] = {
	{.name = "Covered", .hiding = HIDE_IF_EMPTY},
	{.name = "Jobs", .drop_order = 7},
	{.name = "CPUHours", .drop_order = 1},
	{.name = "WastedCPUHours", .drop_order = 3},
	{.name = "WastedGPUHours", .drop_order = 4, .hiding = HIDE_WITHOUT_GPUS},
	{.name = "CPUEff", .drop_order = 6},
	{.name = "NodeMemPeak", .drop_order = 2},
	{.name = "MemEff", .drop_order = 5},
	{.name = "GPUHours", .drop_order = 1, .hiding = HIDE_WITHOUT_GPUS},
	{.name = "AdviseCPUs"},
	{.name = "AdviseMem"},
	{.name = "AdviseTime"},
	{0},
};

static const struct default_column finding_columns[] = {
	{.name = "Covered", .hiding = HIDE_IF_EMPTY},
	{.name = "Jobs"},
	{.name = "CPUHours", .drop_order = 5},
	{.name = "WastedCPUHours"},
	{.name = "WastedGPUHours", .drop_order = 4, .hiding = HIDE_WITHOUT_GPUS},
	{.name = "CPUEff", .drop_order = 3},
	{.name = "IdleMemGBHours", .drop_order = 2},
	{.name = "GPUHours", .drop_order = 1, .hiding = HIDE_WITHOUT_GPUS},
	{0},
};

static const struct default_column node_columns[] = {
	{.name = "Jobs"},
	{.name = "Failed"},
	{.name = "NodeFails", .drop_order = 4},
	{.name = "UsersHit", .drop_order = 3},
	{.name = "Slowdown", .drop_order = 2},
	{.name = "Evidence", .drop_order = 1},
	{.name = "Suspect"},
	{0},
};

static const struct default_column node_part_columns[] = {
	{.name = "Covered", .hiding = HIDE_IF_EMPTY},
	{.name = "Jobs"},
	{.name = "Failed"},
	{.name = "NodeFails", .drop_order = 2},
	{.name = "CPUHours", .drop_order = 1},
	{.name = "GPUHours", .drop_order = 1, .hiding = HIDE_WITHOUT_GPUS},
	{0},
};

/* What the rows show unless the caller chooses, and their order after that of any period. */
struct layout {
	const struct default_column *table_columns;
	const char *record_columns;
	const char *sort;
};

struct groups {
	struct listed_view listed;
	struct column_list keys;
	struct grouping grouping;
	/* Of each job once, though it may be in several groups. */
	struct totals all;
	struct node_health nodes;
	bool judges_nodes;
	struct unchosen unchosen;
};

static bool add(struct view *view, const struct job *job)
{
	struct groups *const groups = (struct groups *)view;
	const struct view_context *const context = groups->listed.context;
	struct row row;

	view_job_row(context, job, view->needs,
		     job->array_id && selection_takes_whole_array(context->selection, job), &row);
	if (groups->listed.listing.totals_of_all)
		totals_merge(&groups->all, &row.totals);
	if (groups->judges_nodes)
		node_runs_add(&groups->nodes.runs, job, context->policy->min_elapsed);
	grouping_add(&groups->grouping, &row);
	return true;
}

static void add_left_out(struct view *view, const struct job *job)
{
	unchosen_add_kill(&((struct groups *)view)->unchosen, job);
}

/* Unknown if the window has no start and no end, as for a paste or for jobs that were named. */
static amount covered_percent(const struct view_context *context, unsigned key_flags, amount moment)
{
	const amount since = window_start(context);
	const amount until = context->selection->terms.until;
	amount start = UNKNOWN;
	amount end = UNKNOWN;

	if (!known(moment) || (!known(since) && !known(until)))
		return UNKNOWN;
	for (enum period period = PERIOD_DAY; period <= PERIOD_MONTH; period++) {
		if (!window_keys_have(key_flags, period))
			continue;
		start = larger(start, moment_start_of(period, moment));
		end = smaller(end, moment_end_of(period, moment));
	}
	const amount seen =
		smaller(smaller(end, until), larger(clock_now(), moment)) - larger(start, since);

	return percent_of(not_negative(seen), end - start);
}

static bool finish(struct view *view, struct error *error)
{
	struct groups *const groups = (struct groups *)view;
	const struct view_context *const context = groups->listed.context;
	const unsigned flags = column_list_flags(&groups->keys);
	struct row row;

	grouping_sort(&groups->grouping);
	unchosen_read_for_groups(&groups->unchosen, &groups->grouping);
	show_waste_chart(context, &groups->grouping);
	if (groups->judges_nodes)
		node_health_judge(&groups->nodes);
	for (size_t i = 0; i < groups->grouping.groups.count; i++) {
		grouping_row(&groups->grouping, i, context->policy, &row);
		row.group.covered = covered_percent(context, flags, row.as_job.end);
		if (groups->judges_nodes && row.part.node)
			row.group.node =
				node_health_of(&groups->nodes, row.as_job.cluster, row.part.node);
		unchosen_allow_for(&groups->unchosen, grouping_workloads(&groups->grouping, i),
				   &row.requirement);
		view_advice(context, &row.requirement, true, &row.advice);
		listing_add(&groups->listed.listing, &row);
	}
	return listed_view_finish(view, error);
}

static void close_groups(struct view *view)
{
	struct groups *const groups = (struct groups *)view;

	grouping_free(&groups->grouping);
	unchosen_free(&groups->unchosen);
	node_health_free(&groups->nodes);
	column_list_free(&groups->keys);
	listed_view_close(view);
}

/* Array 1000 on one cluster is not array 1000 on another, so the rows may have to say which. */
static void show_cluster_if_needed(struct column_list *keys)
{
	static const struct default_column cluster[] = {{.name = "Cluster", .hiding = HIDE_IF_SAME},
							{0}};
	const size_t named = keys->count;

	if (!(column_list_flags(keys) & WITHIN_CLUSTER))
		return;
	column_list_add_defaults(keys, cluster, (struct scope){.kind = AS_KEY}, false);
	for (size_t i = 0; i < named; i++)
		if (keys->items[i].column == keys->items[named].column)
			keys->count = named;
}

/* A verdict is on all of a node's runs, and would mislead beside one user or one day. */
static bool has_rows_of_nodes(const struct column_list *keys)
{
	for (size_t i = 0; i < keys->count; i++)
		if (!(keys->items[i].column->flags & OF_HARDWARE))
			return false;
	return column_list_flags(keys) & EACH_NODE;
}

static struct layout layout_for(const struct column_list *keys)
{
	const unsigned flags = column_list_flags(keys);

	if (has_rows_of_nodes(keys))
		return (struct layout){node_columns,
				       "Jobs Failed NodeFails UsersHit Slowdown Evidence Suspect",
				       "-Evidence,-UsersHit,-Failed,Node"};
	if (flags & EACH_NODE)
		return (struct layout){node_part_columns, "Jobs Failed NodeFails CPUHours",
				       "-NodeFails,-Failed,Node"};
	if (flags & EACH_FINDING)
		return (struct layout){finding_columns,
				       "Jobs CPUHours WastedCPUHours CPUEff IdleMemGBHours "
				       "GPUHours WastedGPUHours WastedBilling",
				       "-WastedHours,-CPUHours"};
	if (keys->items[keys->count - 1].column->flags & SAME_WORK)
		return (struct layout){advice_columns, SUMS " AdviseCPUs AdviseMem AdviseTime",
				       "-WastedHours,-CPUHours"};
	return (struct layout){sum_columns, SUMS, "-WastedHours,-CPUHours"};
}

/* Periods come in order of time, within each of the keys before them. */
static void add_order_of_periods(struct buffer *sort, const struct column_list *keys)
{
	size_t count = keys->count;

	while (count && !(keys->items[count - 1].column->flags & IS_PERIOD))
		count--;
	for (size_t i = 0; i < count; i++)
		if (i + 1 == count || i < SORT_KEY_LIMIT / 2)
			buffer_printf(sort, "%s,", keys->items[i].column->name);
}

static struct view *open_groups(const struct view_context *context, struct error *error)
{
	struct groups *const groups = listed_view_new(sizeof *groups, context, add);
	struct column_list *const keys = &groups->keys;
	struct buffer sort = {0};

	groups->listed.view.finish = finish;
	groups->listed.view.close = close_groups;
	if (!column_list_add(keys, context->options->value, (struct scope){.kind = AS_KEY}, error))
		return listed_view_ready(&groups->listed, false, 0);
	const struct layout layout = layout_for(keys);
	const unsigned flags = column_list_flags(keys);
	const size_t named = keys->count;

	add_order_of_periods(&sort, keys);
	buffer_add(&sort, layout.sort);
	show_cluster_if_needed(keys);
	const struct listing_defaults defaults = {.scope = {FOR_GROUPS, keys},
						  .table_columns = layout.table_columns,
						  .record_columns = layout.record_columns,
						  .sort = buffer_text(&sort)};
	struct view *const view = listed_view_open(
		&groups->listed, defaults,
		column_list_needs(keys) | waste_chart_needs(context, keys) | NEED_TOTALS, error);

	buffer_free(&sort);
	if (!view)
		return NULL;
	groups->grouping = (struct grouping){.keys = {.items = keys->items, .count = named},
					     .with_requirements = view->needs & NEED_ADVICE,
					     .with_medians = view->needs & NEED_MEDIANS};
	groups->judges_nodes = has_rows_of_nodes(keys) && (view->needs & NEED_NODE_HEALTH);
	groups->unchosen.context = context;
	totals_init(&groups->all);
	if (flags & (EACH_NODE | EACH_FINDING))
		groups->listed.listing.totals_of_all = &groups->all;
	return view;
}

const struct view_type view_groups = {
	.option = "by",
	.value = "KEYS",
	.help = "a row for each user, rule, month, node, ...",
	.accepts = ACCEPTS_ROW_OPTIONS | ACCEPTS_SAME_INPUT,
	.live = QUERY_LIVE_USAGE,
	/* A requeued job's earlier runs used hours too. */
	.select = SELECT_EVERY_RUN | SELECT_ONE_JOB_AN_ID,
	.takes_keys = true,
	.add_left_out = add_left_out,
	.open = open_groups,
};
