#include "slurm/job_id.h"

#include <ctype.h>

#include "base/scan.h"

static const char sluid_digits[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
enum { SLUID_LENGTH = 13, SLUID_DIGIT_BITS = 5 };

static const struct {
	int32_t id;
	const char *name;
} step_names[] = {
	{STEP_BATCH, "batch"}, {STEP_EXTERN, "extern"}, {STEP_INTERACTIVE, "interactive"},
	{STEP_PENDING, "TBD"}, {STEP_PENDING, "TDB"},
};

static bool scan_sluid(const char **cursor, uint64_t *sluid)
{
	const char *at = *cursor;

	*sluid = 0;
	if (!scan_word(&at, "s"))
		return false;
	for (int i = 0; i < SLUID_LENGTH; i++, at++) {
		const int upper = toupper((unsigned char)*at);
		const int symbol = upper == 'O' ? '0' : upper == 'I' || upper == 'L' ? '1' : upper;
		const char *const digit = symbol ? strchr(sluid_digits, symbol) : NULL;
		if (!digit || *sluid >> (64 - SLUID_DIGIT_BITS))
			return false;
		*sluid = *sluid << SLUID_DIGIT_BITS | (uint64_t)(digit - sluid_digits);
	}
	*cursor = at;
	return *sluid != 0;
}

bool job_id_scan_step(const char **cursor, int32_t *step)
{
	const char *at = *cursor;
	uint32_t number;

	if (scan_u32(&at, &number) && number <= INT32_MAX) {
		*cursor = at;
		*step = (int32_t)number;
		return true;
	}
	for (size_t i = 0; i < COUNT_OF(step_names); i++) {
		if (scan_word(cursor, step_names[i].name)) {
			*step = step_names[i].id;
			return true;
		}
	}
	return false;
}

static bool scan_bracketed_tasks(const char **cursor, struct job_id id, struct job_ids *ids)
{
	const size_t before = ids->count;
	uint32_t throttle;

	while (tasks_scan(cursor, &id.members))
		*LIST_ADD(ids) = id;
	if (scan_char(cursor, '%') && !scan_u32(cursor, &throttle))
		return false;
	return ids->count > before && scan_char(cursor, ']');
}

static bool scan_job(const char **cursor, struct job_id id, struct job_ids *ids)
{
	if (scan_sluid(cursor, &id.number)) {
		id.kind = ID_SLUID;
	} else if (!scan_u64(cursor, &id.number) || id.number == 0 || id.number >= NOT_A_MEMBER) {
		return false;
	} else if (**cursor == '_' || **cursor == '+') {
		id.kind = *(*cursor)++ == '_' ? ID_TASKS : ID_COMPONENT;
		if (id.kind == ID_TASKS && scan_char(cursor, '['))
			return scan_bracketed_tasks(cursor, id, ids);
		if (!scan_u32(cursor, &id.members.first) || id.members.first >= NOT_A_MEMBER)
			return false;
		id.members.last = id.members.first;
	}
	*LIST_ADD(ids) = id;
	return true;
}

/* A heterogeneous step is written "0+1", and any of its components stands for them all. */
static bool scan_whole_step(const char **cursor, int32_t *step)
{
	uint32_t component;

	return job_id_scan_step(cursor, step) &&
	       (*step < 0 || !scan_char(cursor, '+') || scan_u32(cursor, &component));
}

bool job_id_scan(const char **cursor, uint32_t rank, struct job_ids *ids)
{
	const struct job_id plain = {.kind = ID_FAMILY, .members.stride = 1, .rank = rank};
	const size_t before = ids->count;
	const char *at = *cursor;
	int32_t step = ALL_STEPS;

	if (!scan_job(&at, plain, ids) || (scan_char(&at, '.') && !scan_whole_step(&at, &step))) {
		ids->count = before;
		return false;
	}
	for (size_t i = before; i < ids->count; i++)
		ids->items[i].step = step;
	*cursor = at;
	return true;
}

bool job_id_names(const struct job_id *id, const struct job *job)
{
	switch (id->kind) {
	case ID_FAMILY:
		return id->number == job->id || id->number == job->array_id ||
		       id->number == job->het_id;
	case ID_RAW:
		return id->number == job->id;
	case ID_TASKS:
		return id->number == job->array_id &&
		       (job->task_range ? tasks_meet(job->task_range, id->members)
					: tasks_range_contains(id->members, job->array_task));
	case ID_COMPONENT:
		return id->number == job->het_id && id->members.first == job->het_offset;
	default:
		return id->number == job->key || id->number == job->first_key;
	}
}

void job_id_add(struct buffer *out, const struct job *job)
{
	if (job->label) {
		buffer_add(out, job->label);
	} else if (job->task_range) {
		buffer_printf(out, "%u_[%s]", job->array_id, job->task_range);
	} else if (job->array_id && job->array_task != NOT_A_MEMBER) {
		buffer_add_number(out, job->array_id);
		buffer_add_char(out, '_');
		buffer_add_number(out, job->array_task);
	} else if (job->het_id) {
		buffer_printf(out, "%u+%u", job->het_id, job->het_offset);
	} else if (job->id) {
		buffer_add_number(out, job->id);
	}
}

void job_id_add_step(struct buffer *out, const struct step *step)
{
	for (size_t i = 0; i < COUNT_OF(step_names); i++) {
		if (step->id == step_names[i].id) {
			buffer_add(out, step_names[i].name);
			return;
		}
	}
	if (step->id < 0) {
		buffer_add_char(out, '?');
		return;
	}
	buffer_add_number(out, (uint64_t)step->id);
	if (step->het_component != NOT_A_MEMBER)
		buffer_printf(out, "+%u", step->het_component);
}

void job_id_add_sluid(struct buffer *out, uint64_t sluid)
{
	buffer_add_char(out, 's');
	for (int place = SLUID_LENGTH - 1; place >= 0; place--)
		buffer_add_char(out, sluid_digits[sluid >> place * SLUID_DIGIT_BITS & 31]);
}
