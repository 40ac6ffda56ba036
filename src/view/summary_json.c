#include "view/summary_json.h"

#include "output/rows/json.h"
#include "view/window.h"

/* The jobs are one group, so these have the values that --by would give it. */
#define GROUP_COLUMNS                                                                              \
	"Unmeasured CPUHours IdleCPUHours WastedCPUHours UnmeasuredCPUHours GPUHours "             \
	"WastedGPUHours BillingHours WastedBilling IdleMemGBHours CPUEff MemEff TimeEff "          \
	"GPUJobs UnmeasuredGPUHours GPUEff GPUPeak AdviseCPUs "                                    \
	"AdviseMem AdviseTime"

static void add_number(struct buffer *out, const char *key, enum value_type type, amount number)
{
	json_add_member(out, key, type, (struct value){.number = number});
}

/* Null if it is empty. */
static void take_text(struct buffer *out, const char *key, struct buffer *text)
{
	json_add_member(out, key, TYPE_TEXT,
			(struct value){UNKNOWN, text->length ? buffer_text(text) : NULL});
	buffer_free(text);
}

static void add_scope(const struct summary *summary, struct buffer *out)
{
	const struct view_context *const context = summary->context;
	struct buffer array = {0};
	uint64_t jobs = 0;

	add_number(out, "Since", TYPE_MOMENT, window_start(context));
	add_number(out, "Until", TYPE_MOMENT, context->selection->terms.until);
	if (summary->distribution.array)
		buffer_add_number(&array, summary->distribution.array);
	take_text(out, "Array", &array);
	for (enum state state = 0; state < STATE_COUNT; state++)
		jobs += summary->distribution.states[state];
	add_number(out, "Jobs", TYPE_COUNT, (amount)jobs);
	add_number(out, "Untested", TYPE_COUNT,
		   (amount)(context->result->untested + summary->where->untested));
}

static void add_totals(struct summary *summary, const struct advice *advice, struct buffer *out)
{
	struct column_list shown = {0};
	struct buffer options = {0};
	struct error impossible;
	struct row row;

	row_of_group(&row, &job_blank, &summary->distribution.totals, summary->context->policy);
	row.advice = *advice;
	column_list_add(&shown, GROUP_COLUMNS, (struct scope){.kind = FOR_GROUPS}, &impossible);
	json_add_columns(out, &shown, &row, &summary->scratch);
	column_list_free(&shown);
	advice_add_options(&options, advice);
	take_text(out, "AdviseOptions", &options);
}

static void add_counts(const struct distribution *distribution, struct buffer *out)
{
	json_begin_member(out, "States", '{');
	for (enum state state = 0; state < STATE_COUNT; state++)
		if (distribution->states[state])
			add_number(out, state ? state_name(state) : "UNKNOWN", TYPE_COUNT,
				   (amount)distribution->states[state]);
	buffer_add_char(out, '}');
	json_begin_member(out, "Findings", '{');
	for (size_t id = 0; id < REMARK_COUNT; id++)
		if (distribution->findings[id])
			add_number(out, remarks[id].code, TYPE_COUNT,
				   (amount)distribution->findings[id]);
	buffer_add_char(out, '}');
}

static void add_failed_tasks(const struct distribution *distribution, struct buffer *out)
{
	static const char *const causes[FAILURE_COUNT] = {[FAILURE_MEMORY] = "OutOfMemory",
							  [FAILURE_TIME] = "TimedOut",
							  [FAILURE_INTERRUPTED] = "Interrupted",
							  [FAILURE_CANCELLED] = "Cancelled",
							  [FAILURE_OTHER] = "Failed"};

	if (!distribution->array) {
		add_number(out, "FailedTasks", TYPE_COUNT, UNKNOWN);
		return;
	}
	json_begin_member(out, "FailedTasks", '{');
	for (enum failure failure = FAILURE_MEMORY; failure < FAILURE_COUNT; failure++) {
		struct task_set tasks = {0};
		struct buffer set = {0};

		task_set_add_all(&tasks, &distribution->failures.tasks[failure]);
		task_set_sort(&tasks);
		task_set_write(&set, &tasks);
		if (set.length)
			take_text(out, causes[failure], &set);
		task_set_free(&tasks);
	}
	buffer_add_char(out, '}');
}

static struct percentiles add_spread(struct distribution *distribution, enum measure measure,
				     const char *key, enum value_type type, struct buffer *out)
{
	const struct percentiles spread = distribution_sort(distribution, measure);

	json_begin_member(out, key, '{');
	add_number(out, "Jobs", TYPE_COUNT, (amount)spread.count);
	add_number(out, "Min", type, spread.least);
	add_number(out, "P50", type, spread.median);
	add_number(out, "P90", type, spread.p90);
	add_number(out, "P95", type, spread.p95);
	add_number(out, "Max", type, spread.most);
	json_begin_member(out, "Histogram", '[');
	for (size_t bin = 0; bin < BIN_COUNT; bin++)
		add_number(out, NULL, TYPE_COUNT, (amount)distribution->bins[measure][bin]);
	buffer_add(out, "]}");
	return spread;
}

static void add_per_cpu(const struct weighted_sizes *sizes, const char *key, struct buffer *out)
{
	static const struct {
		const char *key;
		amount percent;
	} points[] = {{"P50", 50}, {"P75", 75}, {"P90", 90}, {"P95", 95}, {"Max", 100}};

	json_begin_member(out, key, '{');
	add_number(out, "CPUHours", TYPE_DECIMAL, sizes->weight / HOUR);
	for (size_t i = 0; i < COUNT_OF(points); i++)
		add_number(out, points[i].key, TYPE_SIZE,
			   weighted_sizes_covering(sizes, points[i].percent));
	buffer_add_char(out, '}');
}

static void add_what_if(const struct summary *summary, const struct percentiles *memory,
			amount advised, struct buffer *out)
{
	const struct what_if_terms terms = summary->context->options->what_if;
	struct what_if candidates[WHAT_IF_LIMIT];
	const size_t count =
		what_if_list(&summary->distribution, memory, advised, terms, candidates);

	json_begin_member(out, "WhatIf", '[');
	for (const struct what_if *candidate = candidates; candidate < candidates + count;
	     candidate++) {
		json_begin_member(out, NULL, '{');
		add_number(out, "Mem", TYPE_SIZE, candidate->request);
		add_number(out, "Killed", TYPE_COUNT, (amount)candidate->killed);
		add_number(out, "SavedGBHours", TYPE_DECIMAL, candidate->saved / GIB / HOUR);
		add_number(out, "PerNode", TYPE_COUNT, candidate->per_node);
		add_number(out, "Together", TYPE_SIZE, candidate->together);
		buffer_add_char(out, '}');
	}
	buffer_add_char(out, ']');
}

void summary_add_json(struct summary *summary, struct buffer *out)
{
	struct distribution *const distribution = &summary->distribution;
	struct requirement requirement;
	struct advice advice;

	summary_advise(summary, &requirement, &advice);
	buffer_add_char(out, '{');
	add_scope(summary, out);
	add_totals(summary, &advice, out);
	add_counts(distribution, out);
	add_failed_tasks(distribution, out);
	add_spread(distribution, MEASURE_TIME, "ElapsedSpread", TYPE_SPAN, out);
	add_spread(distribution, MEASURE_CPU, "CPUEffSpread", TYPE_PERCENT, out);
	/* Last, to leave the samples sorted by memory. */
	const struct percentiles memory =
		add_spread(distribution, MEASURE_MEMORY, "NodeMemPeakSpread", TYPE_SIZE, out);

	add_per_cpu(&summary->per_cpu.used, "MemUsedPerCPU", out);
	add_per_cpu(&summary->per_cpu.allocated, "AllocMemPerCPU", out);
	add_what_if(summary, &memory, advice.next.memory, out);
	buffer_add(out, "}\n");
}
