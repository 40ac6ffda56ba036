/* A merge sort. Halves that do not fit the spare room are cut into smaller pairs by a rotation. */
#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

enum { SPARE_BYTES = 512 * 1024 };

struct sorting {
	size_t size;
	int (*compare)(const void *, const void *, void *);
	void *context;
	char *spare;
};

/* The first item from `first` to `end` that is not below `item`. */
static char *first_not_below(const struct sorting *sorting, char *first, const char *end,
			     const char *item)
{
	for (size_t count = (size_t)(end - first) / sorting->size; count;) {
		char *const middle = first + count / 2 * sorting->size;

		if (sorting->compare(middle, item, sorting->context) >= 0) {
			count /= 2;
		} else {
			first = middle + sorting->size;
			count -= count / 2 + 1;
		}
	}
	return first;
}

/* Puts what lies from `middle` to `end` before what lies from `first` to `middle`. */
static void rotate(char *first, char *middle, const char *end, char *spare)
{
	while (middle > first && middle < end) {
		const size_t before = (size_t)(middle - first);
		const size_t after = (size_t)(end - middle);
		const size_t shorter = before < after ? before : after;

		if (shorter <= SPARE_BYTES) {
			memcpy(spare, before < after ? first : middle, shorter);
			memmove(before < after ? first : first + after,
				before < after ? middle : first, before + after - shorter);
			memcpy(before < after ? first + after : first, spare, shorter);
			return;
		}
		/* This puts the first `shorter` bytes where they belong. */
		for (size_t done = 0; done < shorter; done += SPARE_BYTES) {
			const size_t length =
				shorter - done < SPARE_BYTES ? shorter - done : SPARE_BYTES;

			memcpy(spare, first + done, length);
			memcpy(first + done, middle + done, length);
			memcpy(middle + done, spare, length);
		}
		first += shorter;
		middle += before <= after ? shorter : 0;
	}
}

static void merge_through_spare(const struct sorting *sorting, char *to, const char *right,
				const char *end)
{
	const size_t size = sorting->size;
	const char *left = memcpy(sorting->spare, to, (size_t)(right - to));

	for (; to < right && right < end; to += size) {
		const char **const next =
			sorting->compare(left, right, sorting->context) <= 0 ? &left : &right;

		memcpy(to, *next, size);
		*next += size;
	}
	memcpy(to, left, (size_t)(right - to));
}

static void merge(const struct sorting *sorting, char *first, char *middle, const char *end)
{
	if (middle - first <= SPARE_BYTES) {
		merge_through_spare(sorting, first, middle, end);
		return;
	}
	char *const left_cut = first + (size_t)(middle - first) / sorting->size / 2 * sorting->size;
	char *const right_cut = first_not_below(sorting, middle, end, left_cut);
	char *const new_middle = left_cut + (right_cut - middle);

	rotate(left_cut, middle, right_cut, sorting->spare);
	merge(sorting, first, left_cut, new_middle);
	merge(sorting, new_middle, right_cut, end);
}

static void sort(const struct sorting *sorting, char *items, size_t count)
{
	const size_t size = sorting->size;
	const size_t half = count / 2;

	/* glibc's is a merge sort too. */
	if (count * size <= SPARE_BYTES) {
		qsort_r(items, count, size, sorting->compare, sorting->context);
		return;
	}
	sort(sorting, items, half);
	sort(sorting, items + half * size, count - half);
	merge(sorting, items, items + half * size, items + count * size);
}

void sort_in_place(void *items, size_t count, size_t size,
		   int (*compare)(const void *, const void *, void *), void *context)
{
	const struct sorting sorting = {size, compare, context,
					count * size > SPARE_BYTES ? alloc_zeroed(SPARE_BYTES, 1)
								   : NULL};

	if (count)
		sort(&sorting, items, count);
	free(sorting.spare);
}
