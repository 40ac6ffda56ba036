#include "support.h"

#include "base/squeeze.h"

static void any_record_comes_back(void **state)
{
	enum { MOST_WORDS = 200 };

	(void)state;
	random_seed(6);
	for (size_t words = 1; words <= MOST_WORDS; words++) {
		const uint64_t density = random_below(11);
		uint64_t record[MOST_WORDS];
		uint64_t copy[MOST_WORDS];
		struct buffer out = {0};
		size_t kept = 0;

		for (size_t i = 0; i < words; i++) {
			record[i] =
				random_below(10) < density ? UINT64_C(1) << random_below(64) : 0;
			copy[i] = random_bits();
			kept += record[i] != 0;
		}
		buffer_add_char(&out, 'x');
		squeeze(&out, record, words * sizeof *record);
		assert_int_equal(out.length, 1 + (kept + (words + 63) / 64) * sizeof *record);
		unsqueeze(copy, words * sizeof *record, out.bytes + 1);
		assert_memory_equal(copy, record, words * sizeof *record);
		buffer_free(&out);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(any_record_comes_back)};

	return cmocka_run_group_tests_name("squeeze", tests, NULL, NULL);
}
