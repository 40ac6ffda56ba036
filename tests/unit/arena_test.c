#include "support.h"

#include "base/arena.h"

static void pieces_are_aligned_and_apart(void **state)
{
	struct arena arena = {0};
	struct {
		unsigned char *bytes;
		size_t size;
	} pieces[200];

	(void)state;
	random_seed(1);
	for (int round = 0; round < 3; round++) {
		for (size_t i = 0; i < COUNT_OF(pieces); i++) {
			pieces[i].size = 1 + random_below(i % 50 ? 3000 : 200000);
			pieces[i].bytes =
				memset(arena_take(&arena, pieces[i].size), (int)i, pieces[i].size);
			assert_int_equal((uintptr_t)pieces[i].bytes % _Alignof(double), 0);
		}
		for (size_t i = 0; i < COUNT_OF(pieces); i++)
			assert_true(pieces[i].bytes[0] == i &&
				    pieces[i].bytes[pieces[i].size - 1] == i);
		arena_reset(&arena);
	}
	arena_free(&arena);
}

static void copies_are_terminated(void **state)
{
	struct arena arena = {0};

	(void)state;
	assert_string_equal(arena_copy(&arena, "12345678abc", 8), "12345678");
	assert_string_equal(arena_copy(&arena, NULL, 0), "");
	arena_free(&arena);
	assert_string_equal(arena_text(&arena, "again"), "again");
	arena_free(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pieces_are_aligned_and_apart),
		cmocka_unit_test(copies_are_terminated),
	};

	return cmocka_run_group_tests_name("arena", tests, NULL, NULL);
}
