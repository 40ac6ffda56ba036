#include "source/live/probe.h"

#include <stdlib.h>

#include "base/scan.h"
#include "slurm/hostlist.h"
#include "slurm/job_id.h"
#include "source/live/shares.h"
#include "source/live/ssh_samples.h"
#include "source/live/sstat.h"
#include "source/live/sstat_calls.h"

/* One job. */
struct probe {
	struct shares *shares;
	/* One list for every node. */
	struct numbers *pids;
	/* The steps whose processes sstat gave. */
	struct numbers listed_steps;
	bool cut_short;
};

struct targets {
	struct target *items;
	size_t count;
	size_t capacity;
};

static void start_probe(struct probe *probe, struct job *job, struct arena *arena)
{
	struct shares *const shares = probe->shares;

	shares->job = job;
	hostlist_expand(&shares->nodes, job->node_list);
	hostlist_index(&shares->nodes);
	shares->uses = arena_take(arena, shares->nodes.count * sizeof *shares->uses);
	shares->claims = alloc_zeroed(shares->nodes.count, sizeof *shares->claims);
	probe->pids = alloc_zeroed(shares->nodes.count, sizeof *probe->pids);
	for (size_t i = 0; i < shares->nodes.count; i++) {
		shares->uses[i] = node_use_blank;
		shares->uses[i].name = arena_text(arena, hostlist_name(&shares->nodes, i));
	}
	job->samples = shares->uses;
	job->sample_count = shares->nodes.count;
}

static void free_probe(struct probe *probe)
{
	for (size_t i = 0; i < probe->shares->nodes.count; i++)
		numbers_free(&probe->pids[i]);
	free(probe->pids);
	free(probe->shares->claims);
	numbers_free(&probe->listed_steps);
	hostlist_free(&probe->shares->nodes);
}

/* The line is "id.step|node|pid,pid". */
static void take_pids(struct probe *probes, size_t count, char *line)
{
	const char *name = strsep(&line, "|");
	const char *const node = strsep(&line, "|");
	struct probe *probe = probes;
	uint32_t number;
	int32_t step;

	if (!line || !scan_u32(&name, &number) || !scan_char(&name, '.') ||
	    !job_id_scan_step(&name, &step))
		return;
	while (probe < probes + count && probe->shares->job->id != number)
		probe++;
	const size_t position =
		probe < probes + count ? hostlist_find(&probe->shares->nodes, node) : HOSTLIST_NONE;
	if (position == HOSTLIST_NONE)
		return;
	numbers_add(&probe->listed_steps, (uint32_t)step);
	for (const char *at = line; scan_u32(&at, &number); scan_char(&at, ','))
		numbers_add(&probe->pids[position], number);
}

static void find_pids(struct probe *probes, struct job *const *jobs, size_t count)
{
	struct sstat_answer answer = sstat_ask("-i", jobs, count, SSTAT_FEW_CALLS);
	char *text = buffer_text(&answer.text);

	for (char *line; (line = strsep(&text, "\n"));)
		take_pids(probes, count, line);
	for (size_t i = 0; i < count; i++)
		probes[i].cut_short = numbers_contain(&answer.cut_short, jobs[i]->id);
	sstat_answer_free(&answer);
}

/* sstat says nothing of a step once its tasks on any one node have all exited. */
static void note_unlisted_steps(struct probe *probe)
{
	struct hostlist nodes = {0};

	numbers_sort(&probe->listed_steps);
	for (size_t i = 0; i < probe->shares->job->step_count; i++) {
		const struct step *const step = JOB_STEP(probe->shares->job, i);
		if (!sstat_owes(step) || numbers_contain(&probe->listed_steps, (uint32_t)step->id))
			continue;
		hostlist_expand(&nodes,
				step->node_list ? step->node_list : probe->shares->job->node_list);
		for (size_t node = 0; node < nodes.count; node++) {
			const size_t position =
				hostlist_find(&probe->shares->nodes, hostlist_name(&nodes, node));
			if (position != HOSTLIST_NONE)
				probe->shares->uses[position].note =
					"not sampled (sstat did not list a step's processes)";
		}
	}
	hostlist_free(&nodes);
}

static void add_targets(struct probe *probe, bool strays, struct targets *targets)
{
	const struct shares *const shares = probe->shares;

	note_unlisted_steps(probe);
	for (size_t i = 0; i < shares->nodes.count; i++) {
		struct node_use *const use = &shares->uses[i];
		const bool empty = !probe->pids[i].count;

		numbers_sort(&probe->pids[i]);
		if (use->note || (empty && probe->cut_short) ||
		    (strays && !known(shares->job->uid)))
			continue;
		if (empty && !strays) {
			use->busy = use->cpu_seconds = use->memory = 0;
			use->note = "Slurm knows of no process of the job here";
		}
		if (!empty || strays || claims_gpus(&shares->claims[i]))
			*LIST_ADD(targets) =
				(struct target){use, &probe->pids[i], &shares->claims[i],
						strays ? shares->job->uid : UNKNOWN};
	}
}

void probe_nodes(struct job *const *jobs, size_t count, bool strays, struct arena *arena)
{
	struct probe *const probes = alloc_zeroed(count, sizeof *probes);
	struct shares *const shares = alloc_zeroed(count, sizeof *shares);
	struct job **const asked = alloc_zeroed(count, sizeof(struct job *));
	struct targets targets = {0};
	size_t probed = 0;

	for (size_t i = 0; i < count; i++) {
		if (jobs[i]->why_no_usage == NO_USAGE_NO_ANSWER)
			continue;
		probes[probed].shares = &shares[probed];
		start_probe(&probes[probed], jobs[i], arena);
		asked[probed++] = jobs[i];
	}
	shares_find(shares, probed);
	find_pids(probes, asked, probed);
	for (size_t i = 0; i < probed; i++)
		add_targets(&probes[i], strays, &targets);
	ssh_sample_nodes(targets.items, targets.count, arena);
	for (size_t i = 0; i < probed; i++)
		free_probe(&probes[i]);
	free(targets.items);
	free(asked);
	free(shares);
	free(probes);
}
