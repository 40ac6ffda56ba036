/* Memory for many small things that are freed together. A zeroed struct is an empty arena. */
#ifndef JEFF_BASE_ARENA_H
#define JEFF_BASE_ARENA_H

#include <stddef.h>

struct arena {
	struct arena_block *block;
	size_t used;
};

/* Uninitialised, and aligned for any of jeff's records. */
void *arena_take(struct arena *arena, size_t size) __attribute__((returns_nonnull));
/* A terminated copy of `length` bytes. */
char *arena_copy(struct arena *arena, const void *bytes, size_t length);
char *arena_text(struct arena *arena, const char *text);
/* Forgets what was taken since `earlier` was copied from it. */
void arena_rewind(struct arena *arena, struct arena earlier);
/* Forgets the contents, and keeps a block for the next ones. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
