#include "source/sacct/lines.h"

#include <strings.h>

#include "base/scan.h"
#include "slurm/hostlist.h"
#include "slurm/job_id.h"

static const char *kept_text(const struct cells *cells, enum field field, struct arena *arena)
{
	const char *const text = cell_text(cells, field);

	return text ? arena_text(arena, text) : NULL;
}

/* "bat+" is still the batch step, but "1+" may be any step from 1 to 19 and beyond. */
static int32_t step_of_cut_name(const char *text)
{
	static const char *const names[] = {"batch", "extern", "interactive"};
	const size_t length = strcspn(text, "+");
	int32_t step = STEP_UNNAMED;

	for (size_t i = 0; length && i < COUNT_OF(names); i++) {
		const char *name = names[i];
		if (strncasecmp(name, text, length) == 0 && (text[length] || !name[length]))
			job_id_scan_step(&name, &step);
	}
	return step;
}

int32_t line_step_by_name(const struct cells *cells)
{
	return cells->filled & FIELD_BIT(F_NAME) ? step_of_cut_name(cells->text[F_NAME])
						 : STEP_UNNAMED;
}

static bool read_step_part(const char *at, bool cut, struct line_id *id)
{
	id->is_step = true;
	if (cut) {
		id->step = step_of_cut_name(at);
		return true;
	}
	return job_id_scan_step(&at, &id->step) &&
	       (!scan_char(&at, '+') || scan_u32(&at, &id->het_component)) && !*at;
}

static bool read_job_part(const char **cursor, struct line_id *id)
{
	uint32_t number;

	if (!scan_u32(cursor, &number) || !number)
		return false;
	if (scan_char(cursor, '_')) {
		id->array_id = number;
		if (!scan_char(cursor, '['))
			return scan_u32(cursor, &id->array_task);
		id->task_range = *cursor;
		*cursor += strlen(*cursor);
	} else if (scan_char(cursor, '+')) {
		id->het_id = number;
		return scan_u32(cursor, &id->het_offset);
	} else {
		id->id = number;
	}
	return true;
}

/* The length of a job's part such as XXXXX, 123**** or <jobid>; 0 if it is none of these. */
static size_t mask_length(const char *text)
{
	const size_t length = strcspn(text, ".");
	size_t hidden = 0;

	if (length > 2 && strchr("<[", *text) && strchr(">]", text[length - 1]))
		return length;
	for (size_t i = 0; i < length; i++)
		hidden += !is_digit(text[i]) && text[i] != '_';
	return hidden >= 2 && strspn(text, "0123456789_" ID_MASK_BYTES) == length ? length : 0;
}

static bool read_masked_id(const char *text, bool cut, struct line_id *id)
{
	const size_t length = mask_length(text);

	if (!length)
		return false;
	id->id = id->array_id = id->het_id = 0;
	id->label = text;
	id->masked = true;
	return !text[length] || read_step_part(text + length + 1, cut, id);
}

static void read_id_cell(struct cells *cells, enum field field, struct line_id *id)
{
	const char *const text = cells->text[field];
	const bool cut = cells->cut & FIELD_BIT(field);
	const char *at = text;

	if (cut && !strchr(text, '.') && !strchr(text, '[')) {
		id->label = text;
		return;
	}
	id->conclusive = true;
	/* A spreadsheet may have made "123.0" into "123,0". */
	if ((!read_job_part(&at, id) ||
	     (*at && ((*at != '.' && *at != ',') || !read_step_part(at + 1, cut, id)))) &&
	    !read_masked_id(text, cut, id))
		cell_reject(cells, field, "a job id such as 123_4 or 123.batch");
}

struct line_id line_read_id(struct cells *cells)
{
	struct line_id id = {.array_task = NOT_A_MEMBER,
			     .het_offset = NOT_A_MEMBER,
			     .step = STEP_UNNAMED,
			     .het_component = NOT_A_MEMBER};

	if (cell_text(cells, F_JOB_ID))
		read_id_cell(cells, F_JOB_ID, &id);
	const int32_t step = id.step;
	if (cell_text(cells, F_RAW_ID))
		read_id_cell(cells, F_RAW_ID, &id);
	if (id.step == STEP_UNNAMED)
		id.step = step;
	if (id.conclusive && !id.masked)
		id.label = NULL;
	if (id.step == STEP_UNNAMED && (id.is_step || !id.conclusive))
		id.step = line_step_by_name(cells);
	return id;
}

bool line_is_of(const struct line_id *id, const struct job *job)
{
	if (id->masked)
		return job->label && strlen(job->label) == strcspn(id->label, ".") &&
		       starts_with(id->label, job->label);
	if (id->label)
		return job->label ? strcmp(id->label, job->label) == 0 : true;
	if (id->id && job->id)
		return id->id == job->id;
	return id->id == job->id && id->array_id == job->array_id &&
	       id->array_task == job->array_task && id->het_id == job->het_id &&
	       id->het_offset == job->het_offset;
}

void line_begin_job(const struct cells *cells, const struct line_id *id, struct job *job,
		    struct arena *arena)
{
	const char *key = cell_whole_text(cells, F_KEY);

	*job = job_blank;
	job->id = id->id;
	job->array_id = id->array_id;
	job->array_task = id->array_task;
	job->het_id = id->het_id;
	job->het_offset = id->het_offset;
	if (id->task_range)
		job->task_range = arena_copy(arena, id->task_range, strcspn(id->task_range, "]"));
	if (id->label)
		job->label = arena_copy(arena, id->label, strcspn(id->label, "."));
	if (key && scan_u64(&key, &job->key))
		job->first_key = job->key;
	job->cluster = kept_text(cells, F_CLUSTER, arena);
	job->started = true;
}

static amount elapsed_of(struct cells *cells)
{
	return or_else(cell_span(cells, F_ELAPSED), cell_count(cells, F_ELAPSED_RAW));
}

/* sacct counts the Elapsed of such a job up to now. */
static bool lost_its_end(const struct cells *cells, enum state state)
{
	const char *const end = cell_text(cells, F_END);

	return state && !state_is_unfinished(state) && end && strcmp(end, "Unknown") == 0;
}

/* Any two of a start, an end and an elapsed time give the third. */
static void complete_times(struct cells *cells, enum state state, amount *start, amount *end,
			   amount *elapsed)
{
	const amount suspended = or_else(cell_span(cells, F_SUSPENDED), 0);

	if (!known(*elapsed))
		*elapsed = not_negative(cell_moment(cells, F_END, true) -
					cell_moment(cells, F_START, true) - suspended);
	if (!known(*end) && !state_is_unfinished(state))
		*end = *start + *elapsed + suspended;
	if (!known(*start) && !cell_text(cells, F_START))
		*start = *end - *elapsed - suspended;
}

static const char *node_list_of(const struct cells *cells, struct arena *arena)
{
	const char *const text = cell_whole_text(cells, F_NODE_LIST);

	return text && !strchr(text, ' ') ? arena_text(arena, text) : NULL;
}

static struct allocation allocation_of(struct cells *cells, const struct tres *tres,
				       const char *node_list)
{
	struct allocation allocation = {cell_count(cells, F_NODES), cell_count(cells, F_CPUS),
					UNKNOWN, UNKNOWN};
	struct hostlist nodes = {0};

	tres_to_allocation(tres, &allocation);
	if (cells->cut & FIELD_BIT(F_ALLOCATED_TRES))
		allocation.gpus = tres->of[TRES_GPU];
	if (!known(allocation.nodes) && node_list) {
		hostlist_expand(&nodes, node_list);
		allocation.nodes = if_positive((amount)nodes.count);
		hostlist_free(&nodes);
	}
	return allocation;
}

static amount cpu_time_of(struct cells *cells, amount *user, amount *system)
{
	*user = cell_cpu_time(cells, F_USER_CPU);
	*system = cell_cpu_time(cells, F_SYSTEM_CPU);
	return or_else(cell_cpu_time(cells, F_TOTAL_CPU), *user + *system);
}

static bool never_started(const struct cells *cells, const struct job *job)
{
	const char *const nodes = cell_text(cells, F_NODE_LIST);
	const char *const start = cell_text(cells, F_START);
	const uint64_t blank = cells->present & ~cells->filled;

	if (job->state == STATE_PENDING || (nodes && strncasecmp(nodes, "None ", 5) == 0))
		return true;
	return unknown_or_zero(job->elapsed) &&
	       (job->allocated.cpus == 0 || (blank & FIELD_BIT(F_ALLOCATED_TRES)) ||
		(start && is_letter(*start) && !known(job->start)));
}

/* CPUTime is AllocCPUS times Elapsed, so it gives either, and stands alone without both. */
static void complete_from_cpu_time(struct cells *cells, struct job *job)
{
	const amount cpu_time =
		or_else(cell_span(cells, F_CPU_TIME), cell_count(cells, F_CPU_TIME_RAW));

	if (!known(job->allocated.cpus))
		job->allocated.cpus = round_nearest(cpu_time / if_positive(job->elapsed));
	else
		job->elapsed = round_nearest(cpu_time / if_positive(job->allocated.cpus));
	if (!known(job->allocated.cpus * job->elapsed))
		job->cpu_seconds = cpu_time;
}

static void read_size(struct cells *cells, struct job *job)
{
	const struct tres allocated = cell_tres(cells, F_ALLOCATED_TRES, TRES_ALLOCATED);
	const struct tres requested = cell_tres(cells, F_REQUESTED_TRES, TRES_ALLOCATED);

	job->allocated = allocation_of(cells, &allocated, job->node_list);
	if (!known(job->allocated.cpus * job->elapsed))
		complete_from_cpu_time(cells, job);
	job->allocated.gpus =
		or_else(job->allocated.gpus,
			if_positive(or_else(requested.of[TRES_GPU], requested.of[TRES_TYPED_GPU])));
	job->memory_unscheduled = known(allocated.of[TRES_CPU]) &&
				  !known(allocated.of[TRES_MEMORY]) &&
				  !(cells->cut & FIELD_BIT(F_ALLOCATED_TRES));
	tres_to_gpu_kind(&requested, &job->gpu_kind);
	tres_to_gpu_kind(&allocated, &job->gpu_kind);
	job->billing = allocated.of[TRES_BILLING];
	job->energy = or_else(if_positive(allocated.of[TRES_ENERGY]), cell_energy(cells));
	job->requested_cpus = or_else(cell_count(cells, F_REQUESTED_CPUS), requested.of[TRES_CPU]);
	job->requested_total_cpus = requested.of[TRES_CPU];
	if (known(requested.of[TRES_MEMORY])) {
		job->requested_memory = requested.of[TRES_MEMORY];
		job->requested_memory_per = PER_JOB;
	}
	cell_requested_memory(cells, job);
	job->requested_total_memory = job->requested_memory_per == PER_JOB
					      ? job->requested_memory
					      : requested.of[TRES_MEMORY];
	job->started = !never_started(cells, job);
	if (!job->started) {
		job->allocated = (struct allocation){job->allocated.nodes, 0, UNKNOWN, 0};
		job->start = UNKNOWN;
		job->elapsed = 0;
	}
}

static void read_job_texts(const struct cells *cells, struct job *job, struct arena *arena)
{
	const char *const admin_comment = cell_whole_text(cells, F_ADMIN_COMMENT);
	const char *const exclusive = cell_text(cells, F_EXCLUSIVE);

	job->user = kept_text(cells, F_USER, arena);
	job->group = kept_text(cells, F_GROUP, arena);
	job->account = kept_text(cells, F_ACCOUNT, arena);
	job->partition = kept_text(cells, F_PARTITION, arena);
	job->qos = kept_text(cells, F_QOS, arena);
	job->name = kept_text(cells, F_NAME, arena);
	job->comment = kept_text(cells, F_COMMENT, arena);
	job->work_dir = kept_text(cells, F_WORK_DIR, arena);
	job->submit_line = kept_text(cells, F_SUBMIT_LINE, arena);
	job->failed_node = kept_text(cells, F_FAILED_NODE, arena);
	job->std_out = kept_text(cells, F_STD_OUT, arena);
	job->std_err = kept_text(cells, F_STD_ERR, arena);
	job->node_list = node_list_of(cells, arena);
	job->exclusive = exclusive && strcasecmp(exclusive, "NODE") == 0;
	if (admin_comment && starts_with(admin_comment, "JS1:"))
		job->jobstats = arena_text(arena, admin_comment);
	else
		job->admin_comment = kept_text(cells, F_ADMIN_COMMENT, arena);
}

void line_read_job(struct cells *cells, struct job *job, struct arena *arena)
{
	read_job_texts(cells, job, arena);
	job->state = cell_state(cells);
	job->ending = cell_ending(cells);
	job->codes_from_sacct = known(job->ending.code);
	job->uid = cell_count(cells, F_UID);
	if (job->uid >= NOT_A_MEMBER)
		job->uid = UNKNOWN;
	job->earlier_runs =
		(uint32_t)smaller(or_else(cell_count(cells, F_RESTARTS), 0), UINT16_MAX);
	job->submit = cell_moment(cells, F_SUBMIT, false);
	job->eligible = cell_moment(cells, F_ELIGIBLE, false);
	job->start = cell_moment(cells, F_START, false);
	job->end = cell_moment(cells, F_END, false);
	job->elapsed = lost_its_end(cells, job->state) ? UNKNOWN : elapsed_of(cells);
	complete_times(cells, job->state, &job->start, &job->end, &job->elapsed);
	job->time_limit = cell_time_limit(cells);
	job->counted_cpu = cpu_time_of(cells, &job->user_cpu, &job->system_cpu);
	read_size(cells, job);
}

static const char *node_of(const struct cells *cells, enum field field, const char *resource,
			   struct arena *arena)
{
	size_t length = 0;
	const char *const node = tres_find_text(cell_whole_text(cells, field), resource, &length);

	return length ? arena_copy(arena, node, length) : NULL;
}

static void read_detail(struct cells *cells, struct step *step, struct arena *arena)
{
	const struct tres tasks = cell_tres(cells, F_IN_MOST_TASK, TRES_POSITIONS);

	step->disk_written = cell_tres(cells, F_OUT_TOTAL, TRES_USED).of[TRES_DISK];
	step->max_virtual_memory =
		or_else(step->max_virtual_memory, cell_size(cells, F_MAX_VM_SIZE));
	step->energy = cell_energy(cells);
	step->busiest_task_node = node_of(cells, F_IN_MOST_NODE, "cpu", arena);
	step->idlest_task_node = node_of(cells, F_IN_LEAST_NODE, "cpu", arena);
	if (!known(step->memory.most))
		return;
	step->max_rss_task = or_else(tasks.of[TRES_MEMORY], cell_count(cells, F_MAX_RSS_TASK));
	step->max_rss_node = node_of(cells, F_IN_MOST_NODE, "mem", arena);
	if (!step->max_rss_node)
		step->max_rss_node = kept_text(cells, F_MAX_RSS_NODE, arena);
}

/* Most pastes have few of these columns, so each is read only if it is there. */
static void read_tres_usage(struct cells *cells, struct step *step)
{
	static const struct {
		enum field field;
		void (*apply)(const struct tres *tres, struct step *step);
	} columns[] = {
		{F_IN_TOTAL, tres_to_step_totals},
		{F_IN_MOST, tres_to_step_most},
		{F_IN_LEAST, tres_to_step_least},
	};
	const char *previous = "";
	struct tres tres;

	if (!(cells->filled & (FIELD_BIT(F_IN_TOTAL) | FIELD_BIT(F_IN_MOST) |
			       FIELD_BIT(F_IN_LEAST) | FIELD_BIT(F_IN_MEAN))))
		return;
	for (size_t i = 0; i < COUNT_OF(columns); i++) {
		const char *const text = cell_text(cells, columns[i].field);
		step->reported |= (cells->filled & FIELD_BIT(columns[i].field)) != 0;
		if (!text)
			continue;
		if (strcmp(text, previous) != 0)
			tres = cell_tres(cells, columns[i].field, TRES_USED);
		columns[i].apply(&tres, step);
		previous = text;
	}
	if (cell_text(cells, F_IN_MEAN) &&
	    (!known(step->memory.total) || (cells->needs & NEED_DETAIL)))
		step->mean_memory = or_else(cell_tres(cells, F_IN_MEAN, TRES_USED).of[TRES_MEMORY],
					    step->mean_memory);
}

/* sacct -l cuts off a total of a day or more, but the tasks' mean may still be whole. */
static bool recover_cut_cpu(const struct cells *cells, struct step *step)
{
	if (!(cells->cut & FIELD_BIT(F_IN_TOTAL)) || known(step->sampled_cpu.total) ||
	    known(step->counted_cpu))
		return true;
	step->sampled_cpu.total = cell_tres(cells, F_IN_MEAN, TRES_USED).of[TRES_CPU] * step->tasks;
	return known(step->sampled_cpu.total);
}

void line_read_usage(struct cells *cells, struct step *step, struct arena *arena)
{
	step->memory.most = cell_size(cells, F_MAX_RSS);
	step->mean_memory = cell_size(cells, F_AVE_RSS);
	step->counted_cpu = cpu_time_of(cells, &step->user_cpu, &step->system_cpu);
	read_tres_usage(cells, step);
	step->reported |=
		known(step->memory.most) || known(step->mean_memory) || step->counted_cpu > 0;
	step->cut_off = !recover_cut_cpu(cells, step) ||
			((cells->cut & FIELD_BIT(F_MAX_RSS)) && !known(step->memory.total)) ||
			((cells->cut & FIELD_BIT(F_TOTAL_CPU)) && !known(step->counted_cpu));
	if (cells->needs & NEED_DETAIL)
		read_detail(cells, step, arena);
}

void line_read_step(struct cells *cells, const struct line_id *id, struct step *step,
		    struct arena *arena)
{
	const struct tres allocated = cell_tres(cells, F_ALLOCATED_TRES, TRES_ALLOCATED);

	*step = step_blank;
	step->id = id->step;
	step->het_component = id->het_component;
	step->name = kept_text(cells, F_NAME, arena);
	if (cells->needs & NEED_SCRIPT)
		step->submit_line = kept_text(cells, F_SUBMIT_LINE, arena);
	step->state = cell_state(cells);
	/* No step is stored as RESIZING: sacct lends it the state and end of the job's segment. */
	step->open = state_is_unfinished(step->state) || step->state == STATE_RESIZING;
	step->ending = cell_ending(cells);
	step->node_list = node_list_of(cells, arena);
	step->allocated = allocation_of(cells, &allocated, step->node_list);
	step->tasks = if_positive(cell_count(cells, F_TASKS));
	step->elapsed = elapsed_of(cells);
	line_read_usage(cells, step, arena);
	if ((cells->needs & NEED_LAYOUT) || step_may_have_lost_cpu(step)) {
		step->start = cell_moment(cells, F_START, true);
		step->end = cell_moment(cells, F_END, true);
		complete_times(cells, step->state, &step->start, &step->end, &step->elapsed);
	}
}

/* Names of users, partitions and the like have no blanks. */
static bool has_blank_in_word(const struct cells *cells)
{
	static const enum field words[] = {F_CLUSTER, F_USER, F_PARTITION, F_QOS, F_ACCOUNT};

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (cell_text(cells, words[i]) && strchr(cells->text[words[i]], ' '))
			return true;
	return false;
}

bool line_is_readable(struct cells *cells)
{
	const struct line_id id = line_read_id(cells);
	struct arena arena = {0};
	struct job job = job_blank;
	struct step step;

	line_read_job(cells, &job, &arena);
	line_read_step(cells, &id, &step, &arena);
	arena_free(&arena);
	return !cells->bad && !has_blank_in_word(cells) &&
	       !(cells->present & ~cells->filled & fields_with(FIELD_NEVER_BLANK));
}
