/* A list of ids or keys that becomes a set once sorted. A zeroed struct is an empty list. */
#ifndef JEFF_BASE_NUMBERS_H
#define JEFF_BASE_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct numbers {
	uint64_t *items;
	size_t count;
	size_t capacity;
};

void numbers_add(struct numbers *numbers, uint64_t number);
/* Sorts, and drops repeats. */
void numbers_sort(struct numbers *numbers);
/* Adds `more` to a sorted list, and keeps it so. */
void numbers_merge(struct numbers *numbers, const struct numbers *more);
/* Drops those that the sorted `wanted` lacks. */
void numbers_keep(struct numbers *numbers, const struct numbers *wanted);
/* The list must be sorted. */
bool numbers_contain(const struct numbers *numbers, uint64_t number);
void numbers_free(struct numbers *numbers);

#endif
