/* A hash table, as a listing may look up several keys for each node of each job. */
#include "base/numbering.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

enum { FEWEST_SLOTS = 16 };

struct numbered {
	const char *bytes;
	size_t length;
};

/* Its number is 0 if it is free. */
struct numbering_slot {
	uint32_t hash;
	uint32_t number;
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 32;
}

static uint32_t hash_of(const char *bytes, size_t length)
{
	/* An address differs between runs, so one user's job names cannot be chosen to collide. */
	static const char seed;
	uint64_t hash = mix((uintptr_t)&seed, length);
	uint64_t rest = 0;

	for (uint64_t word; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
		memcpy(&word, bytes, sizeof word);
		hash = mix(mix(hash, word), 0);
	}
	while (length--)
		rest = rest << 8 | (unsigned char)bytes[length];
	return (uint32_t)mix(mix(hash, rest), 0);
}

static struct numbering_slot *slot_at(const struct numbering *numbering, size_t place)
{
	return &numbering->slots[place & (numbering->slot_count - 1)];
}

static void double_slots(struct numbering *numbering)
{
	struct numbering_slot *const old = numbering->slots;
	const size_t old_count = numbering->slot_count;

	numbering->slot_count = old_count ? 2 * old_count : FEWEST_SLOTS;
	numbering->slots = alloc_zeroed(numbering->slot_count, sizeof *old);
	for (size_t i = 0; i < old_count; i++) {
		size_t place = old[i].hash;

		if (!old[i].number)
			continue;
		while (slot_at(numbering, place)->number)
			place++;
		*slot_at(numbering, place) = old[i];
	}
	free(old);
}

uint32_t numbering_add(struct numbering *numbering, const void *bytes, size_t length)
{
	const uint32_t hash = hash_of(bytes, length);
	struct numbering_slot *slot;

	if (2 * numbering->count >= numbering->slot_count)
		double_slots(numbering);
	for (size_t place = hash; (slot = slot_at(numbering, place))->number; place++) {
		const struct numbered *const entry = &numbering->items[slot->number - 1];

		if (slot->hash == hash && entry->length == length &&
		    memcmp(entry->bytes, bytes, length) == 0)
			return slot->number;
	}
	*LIST_ADD(numbering) =
		(struct numbered){arena_copy(&numbering->copies, bytes, length), length};
	*slot = (struct numbering_slot){hash, (uint32_t)numbering->count};
	return slot->number;
}

const char *numbering_bytes(const struct numbering *numbering, uint32_t number)
{
	return numbering->items[number - 1].bytes;
}

void numbering_free(struct numbering *numbering)
{
	arena_free(&numbering->copies);
	free(numbering->items);
	free(numbering->slots);
	*numbering = (struct numbering){0};
}
