#include "support.h"

#include "base/numbering.h"

static void equal_bytes_share_a_number(void **state)
{
	struct numbering numbering = {0};
	char text[] = "a\0b";

	(void)state;
	assert_int_equal(numbering_add(&numbering, text, 3), 1);
	text[2] = 'c';
	assert_int_equal(numbering_add(&numbering, text, 3), 2);
	assert_int_equal(numbering_add(&numbering, text, 2), 3);
	assert_int_equal(numbering_add(&numbering, "a\0b", 3), 1);
	assert_memory_equal(numbering_bytes(&numbering, 1), "a\0b", 3);
	assert_int_equal(numbering.count, 3);
	numbering_free(&numbering);
}

static void numbers_last_as_the_table_grows(void **state)
{
	enum { COUNT = 50000 };
	struct numbering numbering = {0};
	struct buffer key = {0};

	(void)state;
	for (uint32_t i = 0; i < 2 * COUNT; i++) {
		key.length = 0;
		buffer_add_padded_number(&key, i % COUNT, i % COUNT % 30);
		assert_int_equal(numbering_add(&numbering, key.bytes, key.length), i % COUNT + 1);
		assert_string_equal(numbering_bytes(&numbering, i % COUNT + 1), buffer_text(&key));
	}
	buffer_free(&key);
	numbering_free(&numbering);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(equal_bytes_share_a_number),
					   cmocka_unit_test(numbers_last_as_the_table_grows)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
