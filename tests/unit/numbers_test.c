#include "support.h"

#include "base/numbers.h"

static void sorting_makes_a_set(void **state)
{
	enum { RANGE = 256, SPREAD = 56 };
	struct numbers numbers = {0};
	bool added[RANGE] = {0};

	(void)state;
	numbers_sort(&numbers);
	assert_false(numbers_contain(&numbers, 0));
	random_seed(4);
	for (int i = 0; i < RANGE; i++) {
		const uint64_t number = random_below(RANGE);
		added[number] = true;
		numbers_add(&numbers, number << SPREAD);
	}
	numbers_sort(&numbers);
	for (size_t i = 1; i < numbers.count; i++)
		assert_true(numbers.items[i - 1] < numbers.items[i]);
	for (uint64_t number = 0; number < RANGE; number++)
		assert_int_equal(numbers_contain(&numbers, number << SPREAD), added[number]);
	numbers_free(&numbers);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sorting_makes_a_set),
	};

	return cmocka_run_group_tests_name("numbers", tests, NULL, NULL);
}
