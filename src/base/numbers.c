#include "base/numbers.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/amount.h"

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void numbers_add(struct numbers *numbers, uint64_t number)
{
	*LIST_ADD(numbers) = number;
}

void numbers_sort(struct numbers *numbers)
{
	size_t kept = 1;

	if (!numbers->count)
		return;
	qsort(numbers->items, numbers->count, sizeof *numbers->items, compare_numbers);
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

bool numbers_contain(const struct numbers *numbers, uint64_t number)
{
	return numbers->count &&
	       bsearch(&number, numbers->items, numbers->count, sizeof number, compare_numbers);
}

void numbers_free(struct numbers *numbers)
{
	free(numbers->items);
	*numbers = (struct numbers){0};
}
