#include "support.h"

static void unknown_is_passed_over_but_never_zero(void **state)
{
	static const struct {
		amount a, b, larger, smaller, sum;
	} rows[] = {
		{1, 2, 2, 1, 3},
		{UNKNOWN, -2, -2, -2, -2},
		{-2, UNKNOWN, -2, -2, -2},
		{UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
		{UNLIMITED, 1, UNLIMITED, 1, UNLIMITED},
	};

	(void)state;
	FOR_EACH(row, rows) {
		assert_amount(larger(row->a, row->b), row->larger);
		assert_amount(smaller(row->a, row->b), row->smaller);
		assert_amount(sum_known(row->a, row->b), row->sum);
	}
	assert_unknown(not_negative(UNKNOWN));
	assert_unknown(if_positive(0));
	assert_unknown(round_up_to(UNKNOWN, MIB));
}

static void a_share_needs_a_whole(void **state)
{
	(void)state;
	assert_amount(percent_of(3, 2), 150);
	assert_unknown(percent_of(1, 0));
	assert_unknown(percent_of(1, UNLIMITED));
	assert_unknown(percent_of(UNKNOWN, 1));
}

static void rounds_any_size(void **state)
{
	(void)state;
	assert_amount(round_down(2.999), 2);
	assert_amount(round_nearest(2.5), 3);
	assert_amount(round_up_to(60, MINUTE), 60);
	assert_amount(round_up_to(60.001, MINUTE), 120);
	assert_amount(round_down(1e300), 1e300);
	assert_amount(round_up_to(UNLIMITED, MINUTE), UNLIMITED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(unknown_is_passed_over_but_never_zero),
		cmocka_unit_test(a_share_needs_a_whole),
		cmocka_unit_test(rounds_any_size),
	};

	return cmocka_run_group_tests_name("amount", tests, NULL, NULL);
}
