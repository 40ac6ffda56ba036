#include "support.h"

#include <stdlib.h>

#include "base/sort.h"
#include "base/spool.h"

/* A size that divides no power of two, and large, so that few make a long list. */
struct item {
	uint32_t key;
	uint32_t arrival;
	char filler[292];
};

static int compare_items(const void *a, const void *b, const void *context)
{
	(void)context;
	return COMPARE(((const struct item *)a)->key, ((const struct item *)b)->key);
}

static int compare_for_sort(const void *a, const void *b, void *context)
{
	return compare_items(a, b, context);
}

/* Many ties, few ties, and backwards. */
static struct item item_of(uint32_t arrival, unsigned pattern)
{
	const uint32_t keys[] = {(uint32_t)random_below(3), (uint32_t)random_below(50000),
				 UINT32_MAX - arrival / 2};

	return (struct item){keys[pattern], arrival, {[291] = (char)arrival}};
}

static void check_follows(const struct item *before, const struct item *item)
{
	assert_true(before->key < item->key ||
		    (before->key == item->key && before->arrival < item->arrival));
	assert_true(item->filler[291] == (char)item->arrival);
}

static const uint32_t counts[] = {0, 1, 1748, 5000, 30011};

static void a_list_is_sorted_and_ties_keep_their_order(void **state)
{
	(void)state;
	random_seed(5);
	for (unsigned round = 0; round < 3 * COUNT_OF(counts); round++) {
		const uint32_t count = counts[round / 3];
		struct item *const items = alloc_zeroed(count, sizeof *items);

		for (uint32_t i = 0; i < count; i++)
			items[i] = item_of(i, round % 3);
		sort_in_place(items, count, sizeof *items, compare_for_sort, NULL);
		for (size_t i = 1; i < count; i++)
			check_follows(&items[i - 1], &items[i]);
		free(items);
	}
}

/* Some records are longer than what is read ahead. */
static size_t extra_length(uint32_t arrival)
{
	return arrival % 9973 == 7 ? 700001 : arrival % 13;
}

static void spool_all(uint32_t count, unsigned pattern)
{
	struct spool spool = {.compare = compare_items};
	struct error error;
	uint32_t taken = 0;

	for (uint32_t i = 0; i < count; i++) {
		const struct item item = item_of(i, pattern);
		struct buffer *const record = spool_begin_record(&spool);

		buffer_add_bytes(record, &item, sizeof item);
		buffer_add_repeated(record, "x", extra_length(i));
		buffer_add_char(record, '\0');
		spool_end_record(&spool);
	}
	for (const struct item *item; (item = spool_take(&spool)); taken++) {
		assert_int_equal(strlen((const char *)(item + 1)), extra_length(item->arrival));
		assert_true((spool_peek(&spool) != NULL) == (taken + 1 < count));
		if (spool_peek(&spool))
			check_follows(item, spool_peek(&spool));
	}
	assert_int_equal(taken, count);
	assert_true(spool_was_whole(&spool, &error));
	spool_free(&spool);
}

static void so_is_a_spool(void **state)
{
	(void)state;
	random_seed(6);
	for (unsigned round = 0; round < 3 * COUNT_OF(counts); round++)
		spool_all(counts[round / 3], round % 3);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_list_is_sorted_and_ties_keep_their_order),
		cmocka_unit_test(so_is_a_spool),
	};

	return cmocka_run_group_tests_name("sort", tests, NULL, NULL);
}
