/* Random jobs whose tasks' places are known, against a second-by-second model of what they held. */
#include "support.h"

#include <stdio.h>

#include "analysis/usage/usage.h"

enum { ROUNDS = 20000, NODES = 4, STEPS = 8, SECONDS = 6, LIST_SIZE = 32 };

enum layout { EVEN, BY_CPUS_ON_TWO_NODES, ANY_WITHOUT_BATCH };

struct world {
	struct job job;
	struct step steps[STEPS];
	char lists[STEPS + 1][LIST_SIZE];
	size_t nodes;
	size_t batch_node;
	unsigned cpus[NODES];
	/* What each step really held on each node. */
	amount held[STEPS][NODES];
};

static unsigned random_from(unsigned least, unsigned most)
{
	return least + (unsigned)random_below(most - least + 1);
}

static const char *list_nodes(char *list, unsigned mask)
{
	int length = 0;

	for (unsigned node = 0; node < NODES; node++)
		if (mask >> node & 1)
			length += sprintf(list + length, "%sn%u", length ? "," : "", node);
	return list;
}

static void add_task(struct world *world, struct step *step, size_t node)
{
	const amount memory = random_from(1, 100) * MIB;

	world->held[step - world->steps][node] += memory;
	step->tasks = sum_known(step->tasks, 1);
	step->memory.total = sum_known(step->memory.total, memory);
	step->memory.most = larger(step->memory.most, memory);
	step->memory.least = smaller(step->memory.least, memory);
}

static void add_step(struct world *world, int32_t id, unsigned mask, enum layout layout)
{
	const size_t index = world->job.step_count++;
	struct step *const step = &world->steps[index];
	const unsigned each = random_from(1, 3);

	*step = step_blank;
	step->id = id;
	step->reported = true;
	step->start = random_from(0, SECONDS);
	step->end = random_from((unsigned)step->start, SECONDS);
	step->node_list = list_nodes(world->lists[index], mask);
	step->allocated = (struct allocation){0, 0, 0, 0};
	for (size_t node = 0; node < NODES; node++) {
		if (!(mask >> node & 1))
			continue;
		const unsigned tasks = id < 0			     ? 1
				       : layout == EVEN		     ? each
				       : layout == ANY_WITHOUT_BATCH ? random_from(1, 4)
								     : world->cpus[node];
		step->allocated.nodes++;
		step->allocated.cpus += world->cpus[node];
		step->allocated.memory += world->cpus[node] * GIB;
		for (unsigned i = 0; i < tasks; i++)
			add_task(world, step, node);
	}
}

static void make_world(struct world *world, enum layout layout)
{
	struct job *const job = &world->job;

	*world = (struct world){.job = job_blank};
	world->nodes = layout == BY_CPUS_ON_TWO_NODES ? 2 : random_from(1, NODES);
	world->batch_node = random_below(world->nodes);
	const unsigned every_node = (1U << world->nodes) - 1;
	job->started = true;
	job->elapsed = SECONDS;
	job->steps = world->steps;
	job->node_list = list_nodes(world->lists[STEPS], every_node);
	job->allocated = (struct allocation){(amount)world->nodes, 0, 0, 0};
	for (size_t node = 0; node < world->nodes; node++) {
		world->cpus[node] = layout == EVEN ? 4 : random_from(1, 8);
		job->allocated.cpus += world->cpus[node];
		job->allocated.memory += world->cpus[node] * GIB;
	}
	if (layout != ANY_WITHOUT_BATCH)
		add_step(world, STEP_BATCH, 1U << world->batch_node, layout);
	if (random_below(2))
		add_step(world, STEP_EXTERN, every_node, layout);
	for (int32_t id = 0, count = (int32_t)random_from(1, STEPS - 2); id < count; id++)
		add_step(world, id, random_from(1, every_node), layout);
}

/* Whether `other` counts at the moment when `step` starts. */
static bool counts_beside(const struct step *step, const struct step *other)
{
	if (other == step || other->id < 0)
		return true;
	if (step->id < 0 || other->end <= step->start)
		return false;
	return step->end > step->start ? other->start <= step->start : other->start < step->start;
}

/* The most that the nodes from `first` to `last` held together. */
static amount true_peak(const struct world *world, size_t first, size_t last)
{
	amount peak = 0;

	for (size_t i = 0; i < world->job.step_count; i++) {
		amount total = 0;
		for (size_t j = 0; j < world->job.step_count; j++)
			for (size_t node = first; node <= last; node++)
				if (counts_beside(&world->steps[i], &world->steps[j]))
					total += world->held[j][node];
		peak = larger(peak, total);
	}
	return peak;
}

static amount true_idle_nodes(const struct world *world)
{
	amount idle = 0;

	for (size_t node = 0; node < world->nodes; node++) {
		bool used = false;
		for (size_t i = 0; i < world->job.step_count; i++)
			used |= world->steps[i].id != STEP_EXTERN && world->held[i][node] > 0;
		idle += !used;
	}
	return idle;
}

static void check_layout(enum layout layout)
{
	struct world world;
	struct usage usage;
	char label[LIST_SIZE];

	random_seed(layout);
	for (int round = 0; round < ROUNDS; round++) {
		amount busiest = 0;
		snprintf(label, sizeof label, "round %d", round);
		make_world(&world, layout);
		usage_of(&world.job, NEED_EVERYTHING, &policy_defaults, &usage);
		for (size_t node = 0; node < world.nodes; node++)
			busiest = larger(busiest, true_peak(&world, node, node));
		assert_amount_for(label, usage.peaks.memory, true_peak(&world, 0, NODES - 1));
		assert_amount_for(label, usage.peaks.idle_nodes, true_idle_nodes(&world));
		assert_for(label, usage.peaks.node_memory >= busiest);
		assert_for(label, usage.peaks.node_memory <= usage.peaks.memory);
		assert_for(label, usage.max_rss <= usage.memory_used);
		assert_for(label, usage.memory_used <= usage.peaks.memory);
		assert_for(label, world.nodes > 1 || usage.peaks.node_memory == busiest);
	}
}

static void test_even_layouts(void **state)
{
	(void)state;
	check_layout(EVEN);
}

static void test_two_unlike_nodes(void **state)
{
	(void)state;
	check_layout(BY_CPUS_ON_TWO_NODES);
}

static void test_any_layout_without_a_batch_step(void **state)
{
	(void)state;
	check_layout(ANY_WITHOUT_BATCH);
}

static void test_order_of_steps_changes_nothing(void **state)
{
	struct world world;
	struct usage before;
	struct usage after;

	(void)state;
	random_seed(7);
	for (int round = 0; round < ROUNDS; round++) {
		make_world(&world, (enum layout)(round % 3));
		usage_of(&world.job, NEED_EVERYTHING, &policy_defaults, &before);
		for (size_t i = world.job.step_count; i > 1; i--) {
			const size_t j = random_below(i);
			const struct step moved = world.steps[j];
			world.steps[j] = world.steps[i - 1];
			world.steps[i - 1] = moved;
		}
		usage_of(&world.job, NEED_EVERYTHING, &policy_defaults, &after);
		assert_amount(after.peaks.memory, before.peaks.memory);
		assert_amount(after.peaks.node_memory, before.peaks.node_memory);
		assert_amount(after.node_memory_efficiency, before.node_memory_efficiency);
	}
}

static void test_bound_for_some_tasks(void **state)
{
	struct step step = step_blank;

	(void)state;
	step.id = 0;
	step.tasks = 4;
	step.memory = (struct spread){.total = 500, .most = 440, .least = 20};
	assert_amount(peaks_of_tasks(&job_blank, &step, 1), 440);
	assert_amount(peaks_of_tasks(&job_blank, &step, 2), 460);
	step.memory = (struct spread){.total = 310, .most = 100, .least = 10};
	assert_amount(peaks_of_tasks(&job_blank, &step, 2), 200);
	assert_amount(peaks_of_tasks(&job_blank, &step, 4), 310);
	/* A least that the total has no room for must not take two tasks below half of it. */
	step.memory.least = 300;
	assert_amount(peaks_of_tasks(&job_blank, &step, 2), 155);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_even_layouts),
		cmocka_unit_test(test_two_unlike_nodes),
		cmocka_unit_test(test_any_layout_without_a_batch_step),
		cmocka_unit_test(test_order_of_steps_changes_nothing),
		cmocka_unit_test(test_bound_for_some_tasks),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
