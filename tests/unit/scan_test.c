#include "support.h"

#include <errno.h>
#include <stdlib.h>

#include "base/scan.h"

static void numbers_that_overflow_leave_the_cursor(void **state)
{
	const char *const too_wide = "18446744073709551616";
	const char *cursor = too_wide;
	uint64_t wide = 0;
	uint32_t narrow = 0;

	(void)state;
	assert_true(!scan_u64(&cursor, &wide) && cursor == too_wide);
	cursor = "18446744073709551615x";
	assert_true(!scan_u32(&cursor, &narrow) && *cursor == '1');
	assert_true(scan_u64(&cursor, &wide) && wide == UINT64_MAX && *cursor == 'x');
	assert_true(parse_u32("04294967295", &narrow) && narrow == UINT32_MAX);
	assert_false(parse_u32("4294967296", &narrow) || parse_u32("1 ", &narrow));
}

static void long_numbers_are_those_of_strtoull(void **state)
{
	(void)state;
	random_seed(5);
	for (int i = 0; i < 20000; i++) {
		const size_t length = 18 + random_below(6);
		char text[32] = "";
		const char *cursor = text;
		uint64_t number = 0;

		for (size_t place = 0; place < length; place++)
			text[place] = (char)('0' + random_below(place + 19 < length ? 3 : 10));
		errno = 0;
		const uint64_t expected = strtoull(text, NULL, 10);
		assert_int_equal(scan_u64(&cursor, &number), errno == 0);
		assert_int_equal(number, errno ? 0 : expected);
	}
}

static void decimals_are_digits_only(void **state)
{
	static const struct {
		const char *text;
		amount value;
	} rows[] = {
		{"0", 0},	  {"1.25", 1.25},
		{"1,25", 1.25},	  {"0.33333333333333333333333333", 1.0 / 3},
		{"", UNKNOWN},	  {"1.", UNKNOWN},
		{".5", UNKNOWN},  {"-1", UNKNOWN},
		{"1e3", UNKNOWN}, {"nan", UNKNOWN},
		{"inf", UNKNOWN}, {"0x10", UNKNOWN},
		{" 1", UNKNOWN},
	};

	(void)state;
	FOR_EACH(row, rows) {
		amount value = UNKNOWN;
		assert_for(row->text, parse_decimal(row->text, &value) == known(row->value));
		assert_amount_for(row->text, value, row->value);
	}
}

static void case_and_blanks_are_those_of_ascii(void **state)
{
	char text[] = " \tNÖde[@] \r";
	const char *cursor = "BaTch.";

	(void)state;
	make_lower_case(text);
	assert_string_equal(trim(text), "nÖde[@]");
	assert_true(!scan_word(&cursor, "batches") && scan_word(&cursor, "batch"));
	assert_string_equal(cursor, ".");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_that_overflow_leave_the_cursor),
		cmocka_unit_test(long_numbers_are_those_of_strtoull),
		cmocka_unit_test(decimals_are_digits_only),
		cmocka_unit_test(case_and_blanks_are_those_of_ascii),
	};

	return cmocka_run_group_tests_name("scan", tests, NULL, NULL);
}
