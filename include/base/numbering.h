/* Gives each distinct string of bytes a number, and keeps one copy of it. */
#ifndef JEFF_BASE_NUMBERING_H
#define JEFF_BASE_NUMBERING_H

#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

/* A zeroed struct is empty. */
struct numbering {
	struct numbered *items;
	size_t count;
	size_t capacity;
	struct arena copies;
	/* Their number is a power of two, and at least half of them are free. */
	struct numbering_slot *slots;
	size_t slot_count;
};

/* Numbers start at 1, in the order of first sight, so that 0 can mean none. */
uint32_t numbering_add(struct numbering *numbering, const void *bytes, size_t length);
/* A null follows them, and they never move. */
const char *numbering_bytes(const struct numbering *numbering, uint32_t number);
void numbering_free(struct numbering *numbering);

#endif
