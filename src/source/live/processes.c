#include "source/live/processes.h"

#include <stdlib.h>

#include "base/scan.h"

/* Fields of /proc/PID/stat, counted from the one after the command's name. */
enum { USER_TICKS = 11, CHILD_SYSTEM_TICKS = 14, RESIDENT_PAGES = 21 };
/* USER_HZ, which is the same on every architecture that runs Slurm. */
enum { TICKS_PER_SECOND = 100 };

struct process {
	uint64_t pid;
	/* With those of the children that it has waited for, so that an exit loses nothing. */
	amount ticks;
	amount pages;
	const char *command;
};

struct sample {
	amount uptime;
	struct process *items;
	size_t count;
	size_t capacity;
};

void processes_add_command(struct buffer *out, const struct numbers *pids)
{
	buffer_add(out, "getconf PAGESIZE; cd /proc");
	for (int pass = 0; pass < 2; pass++) {
		buffer_add(out, pass ? "; sleep 1; cat uptime" : "; cat uptime");
		for (size_t i = 0; i < pids->count; i++)
			buffer_printf(out, " %ju/stat", (uintmax_t)pids->items[i]);
	}
}

static bool read_process(char *line, struct process *process)
{
	const char *at = line;
	char *const name_end = strrchr(line, ')');

	*process = (struct process){0};
	if (!scan_u64(&at, &process->pid) || !scan_word(&at, " (") || !name_end ||
	    name_end[1] != ' ')
		return false;
	process->command = at;
	*name_end = '\0';
	at = name_end + 2;
	for (int field = 0; at && field <= RESIDENT_PAGES; field++) {
		uint64_t value = 0;
		scan_u64(&at, &value);
		if (field >= USER_TICKS && field <= CHILD_SYSTEM_TICKS)
			process->ticks += (amount)value;
		process->pages = (amount)value;
		at = strchr(at, ' ');
		at += at != NULL;
	}
	return at != NULL;
}

static bool read_uptime(const char *line, amount *uptime)
{
	amount idle;

	return strchr(line, '.') && scan_decimal(&line, uptime) && scan_char(&line, ' ') &&
	       parse_decimal(line, &idle);
}

static int compare_pids(const void *a, const void *b)
{
	return COMPARE(((const struct process *)a)->pid, ((const struct process *)b)->pid);
}

static void compare_samples(struct sample *before, const struct sample *after, amount page_size,
			    struct node_use *node, struct arena *arena)
{
	const struct process *top = NULL;
	amount top_ticks = -1;
	amount ticks = 0;
	amount surviving_ticks = 0;
	amount pages = 0;

	if (before->count)
		qsort(before->items, before->count, sizeof *before->items, compare_pids);
	for (size_t i = 0; i < before->count; i++)
		ticks -= before->items[i].ticks;
	for (size_t i = 0; before->count && i < after->count; i++) {
		const struct process *const now = &after->items[i];
		const struct process *const then =
			bsearch(now, before->items, before->count, sizeof *now, compare_pids);
		const amount used = then ? now->ticks - then->ticks : 0;
		ticks += now->ticks;
		surviving_ticks += used;
		pages += now->pages;
		if (!starts_with(now->command, "slurmstepd") &&
		    (used > top_ticks || (top && used == top_ticks && now->pages > top->pages))) {
			top = now;
			top_ticks = used;
		}
	}
	/* Below zero, a process has exited that none of the others waited for. */
	node->busy = not_negative(ticks < 0 ? surviving_ticks : ticks) / TICKS_PER_SECOND /
		     (after->uptime - before->uptime);
	node->memory = pages * page_size;
	node->command = top ? arena_text(arena, top->command) : NULL;
}

bool processes_read(char *output, struct node_use *node, struct arena *arena)
{
	struct sample samples[2] = {0};
	amount page_size = UNKNOWN;
	size_t taken = 0;

	for (char *line; (line = strsep(&output, "\n"));) {
		struct process process;
		if (taken < 2 && read_uptime(line, &samples[taken].uptime))
			taken++;
		else if (!taken)
			parse_decimal(line, &page_size);
		else if (read_process(line, &process))
			*LIST_ADD(&samples[taken - 1]) = process;
	}
	const bool whole = taken == 2 && samples[1].uptime > samples[0].uptime && samples[0].count;
	if (whole)
		compare_samples(&samples[0], &samples[1], page_size, node, arena);
	free(samples[0].items);
	free(samples[1].items);
	return whole;
}
