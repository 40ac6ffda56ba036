#include "source/live/probe.h"

#include <stdlib.h>

#include "base/scan.h"
#include "slurm/hostlist.h"
#include "slurm/tasks.h"
#include "source/live/processes.h"
#include "source/slurm_command.h"

enum { SLURM_SECONDS = 5, SSH_SECONDS = 8, SSH_AT_ONCE = 64 };
/* A remote command is one argument, which Linux limits to 128 KiB. */
enum { PID_LIMIT = 4000 };

/* BatchMode never asks for anything. Whom to trust is left to the caller's ssh configuration. */
#define SSH                                                                                        \
	"ssh -T -x -a -o BatchMode=yes -o ConnectTimeout=4 -o ClearAllForwardings=yes -o "         \
	"LogLevel=ERROR"

struct probe {
	const struct job *job;
	struct arena *arena;
	struct hostlist nodes;
	/* One of each for every node. */
	struct node_use *uses;
	struct numbers *pids;
	const char **hosts;
};

static void ask_slurm(const struct probe *probe, const char *command, struct words *lines)
{
	struct words arguments = {0};
	struct buffer id = {0};

	buffer_add_number(&id, probe->job->id);
	words_add_buffer(&arguments, &id);
	slurm_command_lines(command, &arguments, SLURM_SECONDS, lines);
	words_free(&arguments);
}

/* Each line is "id.step|node|pid,pid". For an array's own id, other tasks may be listed too. */
static bool find_pids(struct probe *probe)
{
	struct words lines = {0};
	bool any = false;

	ask_slurm(probe, "sstat -a -i -P -n -o JobID,Nodelist,Pids -j", &lines);
	for (size_t i = 0; i < lines.count; i++) {
		char *rest = lines.items[i];
		const char *id = strsep(&rest, "|");
		const char *const node = strsep(&rest, "|");
		const size_t position = node ? hostlist_find(&probe->nodes, node) : HOSTLIST_NONE;
		uint32_t number;
		if (!rest || position == HOSTLIST_NONE || !scan_u32(&id, &number) ||
		    (*id == '.' && number != probe->job->id))
			continue;
		any = true;
		for (const char *at = rest; scan_u32(&at, &number); scan_char(&at, ','))
			if (probe->pids[position].count < PID_LIMIT)
				numbers_add(&probe->pids[position], number);
	}
	words_free(&lines);
	return any;
}

/* The line is "Nodes=n[01-02] CPU_IDs=0-3 Mem=1024 ...". */
static void take_share(struct probe *probe, char *line)
{
	const char *const cpus = strstr(line, " CPU_IDs=");
	const char *memory = strstr(line, " Mem=");
	struct hostlist sharing = {0};
	amount mib = 0;

	if (!starts_with(line, "Nodes=") || !cpus)
		return;
	if (memory && scan_word(&memory, " Mem="))
		scan_decimal(&memory, &mib);
	line[cpus - line] = '\0';
	hostlist_expand(&sharing, line + strlen("Nodes="));
	for (size_t i = 0; i < sharing.count; i++) {
		const size_t position = hostlist_find(&probe->nodes, hostlist_name(&sharing, i));
		if (position == HOSTLIST_NONE)
			continue;
		probe->uses[position].allocated.cpus =
			(amount)tasks_count(cpus + strlen(" CPU_IDs="));
		probe->uses[position].allocated.memory = if_positive(mib) * MIB;
	}
	hostlist_free(&sharing);
}

static void find_shares(struct probe *probe)
{
	struct words lines = {0};
	uint32_t listed = 0;

	ask_slurm(probe, "scontrol -d show job", &lines);
	for (size_t i = 0; i < lines.count; i++) {
		const char *id = lines.items[i];
		if (scan_word(&id, "JobId="))
			scan_u32(&id, &listed);
		else if (listed == probe->job->id)
			take_share(probe, lines.items[i]);
	}
	words_free(&lines);
}

static void start_ssh(const struct probe *probe, size_t position, struct child *ssh)
{
	struct words arguments = {0};
	struct buffer command = {0};

	words_split(&arguments, SSH, " ");
	words_add(&arguments, probe->hosts[position]);
	processes_add_command(&command, &probe->pids[position]);
	words_add_buffer(&arguments, &command);
	child_start(ssh, &arguments, (const char *const[]){NULL});
	words_free(&arguments);
}

static void finish_ssh(struct probe *probe, size_t position, struct child *ssh)
{
	struct node_use *const use = &probe->uses[position];
	struct buffer note = {0};

	if (processes_read(buffer_text(&ssh->output), use, probe->arena)) {
		use->note = NULL;
	} else if (!use->note) {
		buffer_printf(&note, "not sampled (%.100s)",
			      ssh->output.length ? "its processes have ended"
						 : buffer_text(&ssh->message));
		use->note = arena_text(probe->arena, buffer_text(&note));
	}
	probe->hosts[position] = NULL;
	buffer_free(&note);
	child_free(ssh);
}

/* Visits each node that has a host to try. If a whole round is silent, so would the rest be. */
static void visit_hosts(struct probe *probe)
{
	bool answered = true;

	for (size_t next = 0; answered && next < probe->nodes.count;) {
		struct child sessions[SSH_AT_ONCE];
		size_t positions[SSH_AT_ONCE];
		size_t count = 0;
		for (; next < probe->nodes.count && count < SSH_AT_ONCE; next++) {
			if (probe->hosts[next]) {
				start_ssh(probe, next, &sessions[count]);
				positions[count++] = next;
			}
		}
		child_collect(sessions, count, SSH_SECONDS);
		answered = false;
		for (size_t i = 0; i < count; i++) {
			answered |= sessions[i].output.length > 0;
			finish_ssh(probe, positions[i], &sessions[i]);
		}
	}
}

/* Where a node's name is no host's, Slurm knows its NodeHostname. */
static void use_host_names(struct probe *probe)
{
	struct words arguments = {0};
	struct words lines = {0};

	words_add(&arguments, probe->job->node_list);
	slurm_command_lines("sinfo -h -a -N -o %N|%n -n", &arguments, SLURM_SECONDS, &lines);
	for (size_t i = 0; i < lines.count; i++) {
		char *host = lines.items[i];
		const char *const node = strsep(&host, "|");
		const size_t position = hostlist_find(&probe->nodes, node);
		if (host && *host != '-' && position != HOSTLIST_NONE &&
		    probe->uses[position].note && strcmp(host, node) != 0)
			probe->hosts[position] = arena_text(probe->arena, host);
	}
	words_free(&lines);
	words_free(&arguments);
}

static void sample_nodes(struct probe *probe)
{
	bool any_failed = false;

	for (size_t i = 0; i < probe->nodes.count; i++) {
		numbers_sort(&probe->pids[i]);
		if (probe->pids[i].count && *probe->uses[i].name != '-')
			probe->hosts[i] = probe->uses[i].name;
	}
	visit_hosts(probe);
	for (size_t i = 0; i < probe->nodes.count; i++) {
		any_failed |= probe->uses[i].note != NULL;
		probe->hosts[i] = NULL;
	}
	if (any_failed) {
		use_host_names(probe);
		visit_hosts(probe);
	}
	for (size_t i = 0; i < probe->nodes.count; i++) {
		if (!probe->pids[i].count) {
			probe->uses[i].busy = probe->uses[i].memory = 0;
			probe->uses[i].note = "Slurm knows of no process of the job here";
		}
	}
}

void probe_nodes(struct job *job, struct arena *arena)
{
	struct probe probe = {.job = job, .arena = arena};

	hostlist_expand(&probe.nodes, job->node_list);
	hostlist_index(&probe.nodes);
	const size_t count = probe.nodes.count;
	probe.uses = arena_take(arena, count * sizeof *probe.uses);
	probe.pids = alloc_zeroed(count, sizeof *probe.pids);
	probe.hosts = alloc_zeroed(count, sizeof(const char *));
	for (size_t i = 0; i < count; i++) {
		probe.uses[i] = node_use_blank;
		probe.uses[i].name = arena_text(arena, hostlist_name(&probe.nodes, i));
	}
	find_shares(&probe);
	if (find_pids(&probe))
		sample_nodes(&probe);
	job->samples = probe.uses;
	job->sample_count = count;
	for (size_t i = 0; i < count; i++)
		numbers_free(&probe.pids[i]);
	free(probe.pids);
	free(probe.hosts);
	hostlist_free(&probe.nodes);
}
