#include "slurm/tasks.h"

#include "base/scan.h"
#include "slurm/job.h"

bool tasks_scan(const char **cursor, struct task_range *range)
{
	const char *at = *cursor;
	struct task_range read = {.stride = 1};

	if (!scan_u32(&at, &read.first))
		return false;
	read.last = read.first;
	if (scan_char(&at, '-') &&
	    (!scan_u32(&at, &read.last) || (scan_char(&at, ':') && !scan_u32(&at, &read.stride))))
		return false;
	if (read.last < read.first || read.last >= NOT_A_MEMBER || read.stride == 0)
		return false;
	*cursor = *at == ',' && is_digit(at[1]) ? at + 1 : at;
	*range = read;
	return true;
}

bool tasks_range_contains(struct task_range range, uint32_t task)
{
	return task >= range.first && task <= range.last &&
	       (task - range.first) % range.stride == 0;
}

static bool ranges_meet(struct task_range sparse, struct task_range dense)
{
	uint64_t task = sparse.first;

	if (task < dense.first)
		task += (dense.first - task + sparse.stride - 1) / sparse.stride * sparse.stride;
	/* The pattern repeats after as many tasks as the denser stride. */
	for (uint32_t tries = dense.stride; tries && task <= sparse.last && task <= dense.last;
	     tries--, task += sparse.stride)
		if (tasks_range_contains(dense, (uint32_t)task))
			return true;
	return false;
}

/* Skips most of the ranges below `task`, since each of many ids may ask about one long set. */
static const char *skip_towards(const char *set, uint32_t task)
{
	for (const char *end = set + strlen(set); end - set > 1;) {
		const char *const middle = set + (end - set) / 2;
		const char *const comma = memchr(middle, ',', (size_t)(end - middle));
		const char *at = comma ? comma + 1 : middle;
		uint32_t first;
		if (comma && scan_u32(&at, &first) && first <= task)
			set = comma + 1;
		else
			end = middle;
	}
	return set;
}

bool tasks_meet(const char *set, struct task_range range)
{
	struct task_range part;

	set = skip_towards(set, range.first);
	while (tasks_scan(&set, &part) && part.first <= range.last)
		if (part.stride > range.stride ? ranges_meet(part, range)
					       : ranges_meet(range, part))
			return true;
	return false;
}

uint64_t tasks_count(const char *set)
{
	struct task_range part;
	uint64_t count = 0;

	while (tasks_scan(&set, &part))
		count += (part.last - part.first) / part.stride + 1;
	return count;
}

void tasks_add_range(struct buffer *out, uint64_t first, uint64_t last)
{
	buffer_add_number(out, first);
	if (last > first) {
		buffer_add_char(out, '-');
		buffer_add_number(out, last);
	}
}

void tasks_add(struct buffer *out, const struct numbers *tasks)
{
	for (size_t first = 0, last = 0; first < tasks->count; first = ++last) {
		while (last + 1 < tasks->count && tasks->items[last + 1] == tasks->items[last] + 1)
			last++;
		buffer_add(out, first ? "," : "");
		tasks_add_range(out, tasks->items[first], tasks->items[last]);
	}
}

/* The even distance between the tasks if there are enough for Slurm to write a stride, else 1. */
static uint64_t even_stride(const struct numbers *tasks)
{
	if (tasks->count <= 5 || tasks->items[tasks->count - 1] - tasks->items[0] <= 10)
		return 1;
	const uint64_t stride = tasks->items[1] - tasks->items[0];
	for (size_t i = 2; i < tasks->count; i++)
		if (tasks->items[i] - tasks->items[i - 1] != stride)
			return 1;
	return stride;
}

void tasks_add_mask(struct buffer *out, const char *mask)
{
	struct numbers tasks = {0};

	if (!scan_word(&mask, "0x")) {
		buffer_add(out, mask);
		return;
	}
	const size_t length = strspn(mask, "0123456789abcdefABCDEF");
	for (size_t place = 0; place < length; place++) {
		const char digit = mask[length - 1 - place];
		const int bits = is_digit(digit) ? digit - '0' : (digit | 0x20) - 'a' + 10;
		for (size_t bit = 0; bit < 4; bit++)
			if (bits >> bit & 1)
				numbers_add(&tasks, place * 4 + bit);
	}
	const uint64_t stride = even_stride(&tasks);
	if (stride > 1)
		buffer_printf(out, "%ju-%ju:%ju", (uintmax_t)tasks.items[0],
			      (uintmax_t)tasks.items[tasks.count - 1], (uintmax_t)stride);
	else
		tasks_add(out, &tasks);
	numbers_free(&tasks);
}
