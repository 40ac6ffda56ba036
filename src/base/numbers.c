#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

void numbers_add(struct numbers *numbers, uint64_t number)
{
	*LIST_ADD(numbers) = number;
}

static void sort_by_byte(const uint64_t *from, uint64_t *to, size_t count, unsigned shift)
{
	size_t starts[UINT8_MAX + 2] = {0};

	for (size_t i = 0; i < count; i++)
		starts[(from[i] >> shift & UINT8_MAX) + 1]++;
	for (size_t byte = 1; byte <= UINT8_MAX; byte++)
		starts[byte] += starts[byte - 1];
	for (size_t i = 0; i < count; i++)
		to[starts[from[i] >> shift & UINT8_MAX]++] = from[i];
}

/* A radix sort. The server waits while keys are sorted, and qsort() takes 90 ms for a million. */
static void sort(uint64_t *items, size_t count)
{
	uint64_t differing = 0;
	bool sorted = true;

	for (size_t i = 1; i < count; i++) {
		differing |= items[i] ^ items[i - 1];
		sorted &= items[i] >= items[i - 1];
	}
	if (sorted)
		return;
	uint64_t *const spare = alloc_zeroed(count, sizeof *spare);

	for (unsigned shift = 0; shift < 64; shift += 8) {
		if (differing >> shift & UINT8_MAX) {
			sort_by_byte(items, spare, count, shift);
			memcpy(items, spare, count * sizeof *items);
		}
	}
	free(spare);
}

void numbers_sort(struct numbers *numbers)
{
	size_t kept = 1;

	if (!numbers->count)
		return;
	sort(numbers->items, numbers->count);
	for (size_t i = 1; i < numbers->count; i++)
		if (numbers->items[i] != numbers->items[kept - 1])
			numbers->items[kept++] = numbers->items[i];
	numbers->count = kept;
}

void numbers_merge(struct numbers *numbers, const struct numbers *more)
{
	for (size_t i = 0; i < more->count; i++)
		numbers_add(numbers, more->items[i]);
	if (more->count)
		numbers_sort(numbers);
}

/* Unlike bsearch(), this has no branch for the processor to guess wrong at each halving. */
bool numbers_contain(const struct numbers *numbers, uint64_t number)
{
	const uint64_t *first = numbers->items;

	for (size_t count = numbers->count; count > 1; count -= count / 2)
		first += first[count / 2] <= number ? count / 2 : 0;
	return numbers->count && *first == number;
}

void numbers_keep(struct numbers *numbers, const struct numbers *wanted)
{
	size_t kept = 0;

	for (size_t i = 0; i < numbers->count; i++)
		if (numbers_contain(wanted, numbers->items[i]))
			numbers->items[kept++] = numbers->items[i];
	numbers->count = kept;
}

void numbers_free(struct numbers *numbers)
{
	free(numbers->items);
	*numbers = (struct numbers){0};
}
