#include "source/paste/seff_text.h"

#include <strings.h>

#include "base/scan.h"
#include "slurm/units.h"
#include "source/paste/quoting.h"

#define LABEL_BIT(label) (1U << (label))
/* Prose may have "State:" or "Nodes:" too, but hardly these. */
#define FIGURE_LABELS (LABEL_BIT(SEFF_MEMORY_EFFICIENCY + 1) - LABEL_BIT(SEFF_TIME_EFFICIENCY))
/* Sites' own versions have these in any order. */
#define SIZE_LABELS (LABEL_BIT(SEFF_NODES) | LABEL_BIT(SEFF_CORES_PER_NODE) | LABEL_BIT(SEFF_CORES))

/* So many labels on one line are seff's text that has lost its line breaks. */
enum { RUN_TOGETHER_LABELS = 3 };
enum { QUOTED_LABELS = 2 };

static const struct spelling {
	enum seff_label label;
	const char *text;
} spellings[] = {
	{SEFF_JOB_ID, "Job ID:"},
	{SEFF_ARRAY_ID, "Array Job ID:"},
	{SEFF_CLUSTER, "Cluster:"},
	{SEFF_OWNER, "User/Group:"},
	{SEFF_STATE, "State:"},
	{SEFF_NODES, "Nodes:"},
	{SEFF_CORES_PER_NODE, "Cores per node:"},
	{SEFF_CORES, "Cores:"},
	{SEFF_CPU_USED, "CPU Utilized:"},
	{SEFF_CPU_EFFICIENCY, "CPU Efficiency:"},
	{SEFF_ELAPSED, "Job Wall-clock time:"},
	{SEFF_MEMORY_USED, "Memory Utilized:"},
	{SEFF_MEMORY_EFFICIENCY, "Memory Efficiency:"},
	{SEFF_INCOMPLETE, "Incomplete:"},
	/* A selection with the mouse often misses the first letter. */
	{SEFF_JOB_ID, "ob ID:"},
	/* Some sites' seff has these, each with a percentage and then "USED of WHOLE". */
	{SEFF_TIME_EFFICIENCY, "Job Wall-time:"},
	{SEFF_MEMORY_EFFICIENCY, "Mem Efficiency:"},
};

/* The first label that starts a word, or null. */
static char *find_label(char *at, struct spelling *found)
{
	for (; *at; at += strcspn(at, " "), at += *at == ' ') {
		for (size_t i = 0; i < COUNT_OF(spellings); i++) {
			*found = spellings[i];
			if (strncasecmp(at, found->text, strlen(found->text)) == 0)
				return at;
		}
	}
	return NULL;
}

/* A time that is cut short must not pass for a smaller one. */
static bool scan_clock(const char **cursor, amount *seconds)
{
	const char *end = *cursor;
	amount value;

	if (!span_scan(&end, &value) || end - *cursor < 7 || end[-3] != ':' || end[-6] != ':')
		return false;
	*cursor = end;
	*seconds = value;
	return true;
}

/* seff prints 0 for a size that it lacks, and "16.00 B" for a request that it lacks. */
static bool scan_size(const char **cursor, amount *bytes)
{
	static const char units[] = "BKMGTPE";
	amount value;

	if (!scan_decimal(cursor, &value))
		return false;
	scan_blanks(cursor);
	const char *const unit = **cursor ? strchr(units, **cursor) : NULL;
	if (!unit)
		return false;
	for (const char *smaller_unit = units; smaller_unit < unit; smaller_unit++)
		value *= KIB;
	while (is_letter(**cursor))
		++*cursor;
	*bytes = unit > units && value < 0x1p60 ? if_positive(round_nearest(value)) : UNKNOWN;
	return true;
}

static bool read_count(const char *at, amount *count)
{
	uint32_t number;

	if (!scan_u32(&at, &number) || (*at && *at != ' '))
		return false;
	*count = if_positive(number);
	return true;
}

/* Moves past "12.50% of ", "12.50% USED of " or jeff's "unknown of ". */
static bool scan_percent_of(const char **cursor, amount *percent,
			    bool (*scan_used)(const char **cursor, amount *used), amount *used)
{
	amount value;

	if (scan_decimal(cursor, &value) && scan_char(cursor, '%'))
		*percent = value;
	else
		scan_word(cursor, "unknown");
	if (**cursor == ' ' && is_digit((*cursor)[1])) {
		++*cursor;
		scan_used(cursor, used);
	}
	return scan_word(cursor, " of ");
}

static const char *name_of(struct seff_text *text, const char *at, const char *stops)
{
	const size_t length = strcspn(at, stops);
	const char *const name = length ? arena_copy(&text->arena, at, length) : NULL;

	return name && strcmp(name, "unknown") != 0 ? name : NULL;
}

static bool read_id(struct seff_text *text, const char *value, bool of_array)
{
	struct job *const job = &text->job;
	const char *at = value;
	uint32_t number = 0;
	uint32_t member;
	const bool numbered = scan_u32(&at, &number);

	/* The command may have named a task by its array. */
	if (!(text->labels & LABEL_BIT(SEFF_JOB_ID)))
		job->id = 0;
	if (numbered && scan_char(&at, '_') && scan_u32(&at, &member)) {
		job->array_id = number;
		job->array_task = member;
	} else if (numbered && (!*at || *at == ' ') && !of_array) {
		job->id = number;
	} else if (!of_array) {
		/* The writer has masked it. */
		job->label = name_of(text, value, " ");
	}
	return true;
}

static bool read_state(struct job *job, const char *at)
{
	const char *code = strstr(at, "(exit code ");
	uint32_t number;

	job->state = state_from_text(at, strcspn(at, " ("), false);
	if (!code || !scan_word(&code, "(exit code ") || !scan_u32(&code, &number) || *code != ')')
		return job->state != STATE_UNKNOWN;
	/* seff leaves out the signal, so a job that died of one shows "exit code 0". */
	if (number || job->state != STATE_FAILED)
		job->ending.code = number;
	if (number || job->state == STATE_COMPLETED)
		job->ending.signal = 0;
	return true;
}

static bool read_memory_efficiency(struct seff_text *text, const char *at)
{
	struct job *const job = &text->job;
	amount share;

	if (!scan_percent_of(&at, &text->memory_percent, scan_size, &job->seff.memory))
		return known(text->memory_percent);
	if (!scan_size(&at, &job->allocated.memory))
		return false;
	if (scan_word(&at, " (") && scan_size(&at, &share) && known(share)) {
		job->requested_memory = share;
		job->requested_memory_per = starts_with(at, "/core")   ? PER_CPU
					    : starts_with(at, "/node") ? PER_NODE
								       : PER_UNKNOWN;
	}
	return true;
}

static bool read_cpu_efficiency(struct seff_text *text, const char *at)
{
	struct job *const job = &text->job;
	amount used = UNKNOWN;
	const bool has_whole = scan_percent_of(&at, &text->cpu_percent, scan_clock, &used);

	job->counted_cpu = or_else(job->counted_cpu, used * MICROSECONDS);
	return has_whole ? scan_clock(&at, &job->cpu_seconds) : known(text->cpu_percent);
}

static bool read_figure(struct seff_text *text, enum seff_label label, const char *at)
{
	struct job *const job = &text->job;
	amount seconds = UNKNOWN;
	amount percent;

	switch (label) {
	case SEFF_CPU_USED:
		scan_clock(&at, &seconds);
		job->counted_cpu = seconds * MICROSECONDS;
		return known(seconds);
	case SEFF_CPU_EFFICIENCY:
		return read_cpu_efficiency(text, at);
	case SEFF_TIME_EFFICIENCY:
		return scan_percent_of(&at, &percent, scan_clock, &job->elapsed) &&
		       (scan_clock(&at, &job->time_limit) || known(job->elapsed));
	case SEFF_ELAPSED:
		return scan_clock(&at, &job->elapsed);
	case SEFF_MEMORY_USED:
		job->seff.estimated = strstr(at, "(estimated") != NULL;
		return scan_size(&at, &job->seff.memory);
	default:
		return read_memory_efficiency(text, at);
	}
}

static bool read_value(struct seff_text *text, enum seff_label label, const char *value)
{
	struct job *const job = &text->job;
	const char *const slash = strchr(value, '/');

	switch (label) {
	case SEFF_JOB_ID:
	case SEFF_ARRAY_ID:
		return read_id(text, value, label == SEFF_ARRAY_ID);
	case SEFF_CLUSTER:
		job->cluster = name_of(text, value, " ");
		return true;
	case SEFF_OWNER:
		job->user = name_of(text, value, "/ ");
		job->group = slash ? name_of(text, slash + 1, " ") : NULL;
		return true;
	case SEFF_STATE:
		return read_state(job, value);
	case SEFF_NODES:
		return read_count(value, &job->allocated.nodes);
	case SEFF_CORES_PER_NODE:
		return read_count(value, &text->cores_per_node);
	case SEFF_CORES:
		return read_count(value, &job->allocated.cpus);
	case SEFF_INCOMPLETE:
		job->seff.incomplete = true;
		return true;
	default:
		return read_figure(text, label, value);
	}
}

/* Cores per node is rounded down, so on several nodes only the times give the number of CPUs. */
static void complete_size(struct seff_text *text)
{
	struct job *const job = &text->job;
	struct allocation *const size = &job->allocated;
	const amount shares = if_positive(round_nearest(size->memory / job->requested_memory));

	size->cpus =
		or_else(if_positive(round_nearest(job->cpu_seconds / if_positive(job->elapsed))),
			size->cpus);
	if (job->requested_memory_per == PER_NODE)
		size->nodes = or_else(size->nodes, shares);
	if (size->cpus == text->cores_per_node)
		size->nodes = 1;
	if (size->nodes == 1)
		size->cpus = or_else(size->cpus, text->cores_per_node);
	/* The percentage has too few digits to give the CPUs, but it can confirm a count. */
	if (!known(size->cpus) && round_nearest(job->counted_cpu / MICROSECONDS /
						part_of(text->cpu_percent, job->elapsed)) ==
					  size->nodes * text->cores_per_node)
		size->cpus = size->nodes * text->cores_per_node;
	job->elapsed = or_else(job->elapsed, round_nearest(job->cpu_seconds / size->cpus));
}

/* Requests are whole megabytes. Of a total and its share, the one with more digits is kept. */
static void complete_memory(struct job *job)
{
	const amount shares =
		job->requested_memory_per == PER_CPU ? job->allocated.cpus : job->allocated.nodes;
	amount total = job->allocated.memory;

	if (!job->requested_memory_per) {
		job->requested_memory = total;
		job->requested_memory_per = known(total) ? PER_JOB : PER_UNKNOWN;
	} else if (job->requested_memory >= KIB * MIB) {
		job->requested_memory = or_else(total / shares, job->requested_memory);
	} else {
		total = or_else(job->requested_memory * shares, total);
	}
	job->requested_memory = round_nearest(job->requested_memory / MIB) * MIB;
	job->allocated.memory = round_nearest(total / MIB) * MIB;
}

/* A percentage below 1 has too few digits to stand in for a missing line. */
static amount part_by_percent(amount percent, amount whole)
{
	return percent >= 1 ? round_nearest(part_of(percent, whole)) : UNKNOWN;
}

static void complete_job(struct seff_text *text)
{
	struct job *const job = &text->job;

	complete_size(text);
	complete_memory(job);
	job->counted_cpu = if_positive(
		or_else(job->counted_cpu,
			part_by_percent(text->cpu_percent, job_cpu_seconds(job)) * MICROSECONDS));
	job->seff.memory = or_else(job->seff.memory,
				   part_by_percent(text->memory_percent, job->allocated.memory));
	job->seff.incomplete |= state_is_unfinished(job->state);
	if (known(job->allocated.cpus * job->elapsed))
		job->cpu_seconds = UNKNOWN;
	job->started =
		job->state != STATE_PENDING &&
		!(job->state == STATE_CANCELLED && job->elapsed == 0 && !known(job->seff.memory));
	if (!job->started) {
		job->allocated = (struct allocation){UNKNOWN, 0, UNKNOWN, 0};
		job->elapsed = 0;
	}
}

/* The columns of sacct that would have said as much. */
static uint64_t columns_of(const struct job *job)
{
	const bool has[FIELD_COUNT] = {
		[F_JOB_ID] = job_family_id(job) != 0,
		[F_USER] = job->user != NULL,
		[F_STATE] = job->state != STATE_UNKNOWN,
		[F_ELAPSED] = known(job->elapsed),
		[F_TIME_LIMIT] = known(job->time_limit),
		[F_NODES] = known(job->allocated.nodes) || job->allocated.cpus == 1,
		[F_CPUS] = known(job->allocated.cpus),
		[F_REQUESTED_MEMORY] = known(job->requested_memory),
		[F_TOTAL_CPU] = known(job->counted_cpu),
		[F_MAX_RSS] = known(job->seff.memory) && job->allocated.cpus == 1,
		[F_TASKS] = job->allocated.cpus == 1,
		/* No table has this one, so seff's text never passes for a table that goes on. */
		[F_OTHER] = true,
	};
	uint64_t columns = 0;

	for (enum field field = F_OTHER; field < FIELD_COUNT; field++)
		columns |= has[field] ? FIELD_BIT(field) : 0;
	return columns;
}

void seff_text_end_job(struct seff_text *text, bool before_named_job)
{
	/* Beside a job with an id, a line or two with none are the writer's quotation. */
	const bool quoted = (before_named_job || (text->seen->present & FIELD_IDS)) &&
			    !(text->labels & LABEL_BIT(SEFF_JOB_ID)) && !text->job.id &&
			    __builtin_popcount(text->labels) <= QUOTED_LABELS;
	const bool is_distinct = (text->labels & FIGURE_LABELS) || known(text->job.ending.code);
	const bool is_job = (text->labels && is_distinct && !quoted) ||
			    (text->labels & LABEL_BIT(SEFF_JOB_ID) && text->job.state);

	text->labels = 0;
	if (!is_job)
		return;
	complete_job(text);
	assembly_take_record(text->assembly, &text->job, columns_of(&text->job));
	columns_seen_note(text->seen, text->assembly);
	/* Its figures come from the steps, so none need be asked for. */
	text->seen->any_step = true;
	assembly_end_job(text->assembly);
}

static void begin_job(struct seff_text *text)
{
	arena_reset(&text->arena);
	text->job = job_blank;
	text->job.id = text->id_in_command;
	text->id_in_command = 0;
	text->job.seff = (struct seff_figures){.memory = UNKNOWN, .pasted = true};
	text->cores_per_node = text->cpu_percent = text->memory_percent = UNKNOWN;
}

/* With any line missing, only a label that is repeated or out of order shows where a job ends. */
static bool starts_next_job(unsigned labels, enum seff_label label)
{
	const unsigned bit = LABEL_BIT(label);

	return (labels & bit) || (labels & ~(bit & SIZE_LABELS ? SIZE_LABELS : 0)) > bit;
}

static void take_value(struct seff_text *text, struct spelling spelling, const char *value)
{
	const enum seff_label label = spelling.label;
	const bool is_figure = LABEL_BIT(label) & FIGURE_LABELS;

	/* "CPU Efficiency: is it low?" is prose. */
	if (is_figure && !is_digit(*value) && !starts_with(value, "unknown"))
		return;
	if (starts_next_job(text->labels, label))
		seff_text_end_job(text, label == SEFF_JOB_ID);
	if (!text->labels)
		begin_job(text);
	if (read_value(text, label, value) || (is_figure && !is_digit(*value)))
		text->labels |= LABEL_BIT(label);
	else if (is_figure)
		text->unreadable = spelling.text;
}

/* Without markup or the marks of a list, and with single spaces between the words. */
static char *plain_copy(struct buffer *copy, const char *line)
{
	copy->length = 0;
	buffer_add(copy, line);
	char *const plain = buffer_text(copy);
	char *to = plain;

	remove_markup(plain);
	for (const char *at = plain + strspn(plain, " \t>-*#|\""); *at; at++) {
		const bool no_break = starts_with(at, "\u00a0");
		const bool blank = no_break || is_blank(*at);
		at += no_break;
		if (blank && to > plain && to[-1] != ' ')
			*to++ = ' ';
		else if (!blank && !strchr("*\"", *at))
			*to++ = *at;
	}
	*to = '\0';
	return plain;
}

static size_t count_labels(char *at)
{
	struct spelling label;
	size_t count = 0;

	for (; (at = find_label(at, &label)); at += strlen(label.text))
		count++;
	return count;
}

static void note_command(struct seff_text *text, const char *line)
{
	const char *at = strstr(line, "seff ");
	uint32_t id;

	if (!at || !scan_word(&at, "seff ") || !scan_u32(&at, &id) || at[strspn(at, " `")])
		return;
	seff_text_end_job(text, true);
	text->id_in_command = id;
}

bool seff_text_take(struct seff_text *text, const char *line)
{
	struct spelling label;

	note_command(text, line);
	if (!strchr(line, ':'))
		return false;
	char *const plain = plain_copy(&text->line, line);
	char *at = find_label(plain, &label);
	if (!at || (at != plain && count_labels(at) < RUN_TOGETHER_LABELS))
		return starts_with(plain, "Slurm data:");
	while (at) {
		const struct spelling current = label;
		char *const value = at + strlen(current.text);
		at = find_label(value, &label);
		if (at)
			*at = '\0';
		take_value(text, current, trim(value));
	}
	return true;
}

void seff_text_free(struct seff_text *text)
{
	arena_free(&text->arena);
	buffer_free(&text->line);
}
