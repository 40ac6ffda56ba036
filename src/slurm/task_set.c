#include "slurm/task_set.h"

#include <stdlib.h>

#include "base/amount.h"
#include "slurm/tasks.h"

enum { BLOCK_TASKS = 32 };

static uint64_t number_of(uint64_t block)
{
	return block >> BLOCK_TASKS;
}

static uint64_t block_with(uint32_t task)
{
	return (uint64_t)(task / BLOCK_TASKS) << BLOCK_TASKS | UINT64_C(1) << task % BLOCK_TASKS;
}

void task_set_sort(struct task_set *set)
{
	struct numbers *const blocks = &set->blocks;
	size_t kept = 0;

	numbers_sort(blocks);
	for (size_t i = 0; i < blocks->count; i++) {
		if (kept && number_of(blocks->items[kept - 1]) == number_of(blocks->items[i]))
			blocks->items[kept - 1] |= blocks->items[i];
		else
			blocks->items[kept++] = blocks->items[i];
	}
	blocks->count = kept;
}

/* Tasks that come out of order take a block each, until the list is full and they are joined. */
static void add_block(struct task_set *set, uint64_t block)
{
	struct numbers *const blocks = &set->blocks;

	if (blocks->count && number_of(blocks->items[blocks->count - 1]) == number_of(block)) {
		blocks->items[blocks->count - 1] |= block;
		return;
	}
	if (blocks->count == blocks->capacity) {
		task_set_sort(set);
		blocks->items = alloc_grow(blocks->items, &blocks->capacity, 2 * blocks->count,
					   sizeof *blocks->items);
	}
	numbers_add(blocks, block);
}

void task_set_add(struct task_set *set, uint32_t task)
{
	add_block(set, block_with(task));
}

void task_set_add_all(struct task_set *set, const struct task_set *more)
{
	for (size_t i = 0; i < more->blocks.count; i++)
		add_block(set, more->blocks.items[i]);
}

size_t task_set_count(const struct task_set *set)
{
	size_t count = 0;

	for (size_t i = 0; i < set->blocks.count; i++)
		count += (size_t)__builtin_popcount((uint32_t)set->blocks.items[i]);
	return count;
}

static int compare_blocks(const void *a, const void *b)
{
	return COMPARE(number_of(*(const uint64_t *)a), number_of(*(const uint64_t *)b));
}

bool task_set_has(const struct task_set *set, uint32_t task)
{
	const uint64_t wanted = block_with(task);
	const uint64_t *const block =
		set->blocks.count ? bsearch(&wanted, set->blocks.items, set->blocks.count,
					    sizeof wanted, compare_blocks)
				  : NULL;

	return block && (*block & wanted) == wanted;
}

bool task_set_next(const struct task_set *set, uint64_t *cursor, uint32_t *task)
{
	while (*cursor / BLOCK_TASKS < set->blocks.count) {
		const uint64_t block = set->blocks.items[*cursor / BLOCK_TASKS];
		const uint64_t bit = (*cursor)++ % BLOCK_TASKS;

		if (block >> bit & 1) {
			*task = (uint32_t)(number_of(block) * BLOCK_TASKS + bit);
			return true;
		}
	}
	return false;
}

void task_set_write(struct buffer *out, const struct task_set *set)
{
	uint64_t cursor = 0;
	uint32_t task;

	for (bool more = task_set_next(set, &cursor, &task); more;) {
		const uint32_t first = task;
		uint32_t last = task;

		while ((more = task_set_next(set, &cursor, &task)) && task == last + 1)
			last = task;
		tasks_add_range(out, first, last);
		buffer_add(out, more ? "," : "");
	}
}

void task_set_free(struct task_set *set)
{
	numbers_free(&set->blocks);
}
