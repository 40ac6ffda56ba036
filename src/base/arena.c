#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

enum { BLOCK_SIZE = 64 * 1024, ALIGNMENT = 8 };

struct arena_block {
	struct arena_block *previous;
	size_t size;
	char bytes[];
};

void *arena_take(struct arena *arena, size_t size)
{
	size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	if (!arena->block || arena->used + size > arena->block->size) {
		const size_t block_size = size > BLOCK_SIZE ? size : BLOCK_SIZE;
		struct arena_block *const block = malloc(sizeof *block + block_size);
		if (!block)
			alloc_failed();
		block->previous = arena->block;
		block->size = block_size;
		*arena = (struct arena){.block = block};
	}
	arena->used += size;
	return arena->block->bytes + arena->used - size;
}

char *arena_copy(struct arena *arena, const void *bytes, size_t length)
{
	char *const copy = arena_take(arena, length + 1);

	if (length)
		memcpy(copy, bytes, length);
	copy[length] = '\0';
	return copy;
}

char *arena_text(struct arena *arena, const char *text)
{
	return arena_copy(arena, text, strlen(text));
}

void arena_rewind(struct arena *arena, struct arena earlier)
{
	while (arena->block != earlier.block) {
		struct arena_block *const newest = arena->block;
		arena->block = newest->previous;
		free(newest);
	}
	arena->used = earlier.used;
}

void arena_reset(struct arena *arena)
{
	while (arena->block && arena->block->previous) {
		struct arena_block *const newest = arena->block;
		arena->block = newest->previous;
		free(newest);
	}
	arena->used = 0;
}

void arena_free(struct arena *arena)
{
	arena_reset(arena);
	free(arena->block);
	arena->block = NULL;
}
