#include "support.h"

#include <stdlib.h>

static void growth_is_geometric_and_keeps_the_contents(void **state)
{
	struct {
		size_t *items;
		size_t count;
		size_t capacity;
	} list = {0};
	size_t moves = 0;

	(void)state;
	for (size_t i = 0; i < 100000; i++) {
		moves += list.count == list.capacity;
		*LIST_ADD(&list) = i;
	}
	assert_in_range(moves, 1, 30);
	for (size_t i = 0; i < list.count; i++)
		assert_int_equal(list.items[i], i);
	free(list.items);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(growth_is_geometric_and_keeps_the_contents),
	};

	return cmocka_run_group_tests_name("alloc", tests, NULL, NULL);
}
