#include "support.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static void check_decimal(double number)
{
	for (unsigned decimals = 0; decimals <= 4; decimals++) {
		struct buffer out = {0};
		char expected[400];
		snprintf(expected, sizeof expected, "%.*f", (int)decimals, number);
		buffer_add_decimal(&out, number, decimals);
		assert_buffer(&out, expected);
	}
}

static void decimals_are_those_of_printf(void **state)
{
	static const double edges[] = {0,      0.5,    1.5,	2.5,	0.125,
				       1.005,  99.995, 0.99999, -1.25,	-0.001,
				       0x1p43, 0x1p53, 1e300,	1e-300, UNLIMITED};

	(void)state;
	FOR_EACH(edge, edges)
		check_decimal(*edge);
	random_seed(2);
	for (int i = 0; i < 10000; i++) {
		check_decimal(random_fraction() * (double)(UINT64_C(1) << random_below(56)));
		check_decimal((double)random_below(100000) / 2000);
	}
}

static void numbers_are_padded_but_never_cut(void **state)
{
	struct buffer out = {0};

	(void)state;
	buffer_add_padded_number(&out, 7, 3);
	assert_buffer(&out, "007");
	buffer_add_padded_number(&out, 1234, 2);
	assert_buffer(&out, "1234");
	buffer_add_number(&out, UINT64_MAX);
	assert_buffer(&out, "18446744073709551615");
}

static void printf_takes_any_length(void **state)
{
	(void)state;
	for (int width = 1; width < 600; width++) {
		struct buffer out = {0};
		buffer_printf(&out, "%*c", width, 'x');
		assert_int_equal(strlen(buffer_text(&out)), width);
		assert_int_equal(out.bytes[width - 1], 'x');
		buffer_free(&out);
	}
}

static void joins_repeats_and_consumes(void **state)
{
	struct buffer out = {0};

	(void)state;
	buffer_consume(&out, 0);
	buffer_add_item(&out, ", ", "a");
	buffer_add_item(&out, ", ", "b");
	buffer_add_repeated(&out, "-", 3);
	buffer_add_repeated(&out, "é", 2);
	buffer_add_repeated(&out, "x", 0);
	buffer_consume(&out, 1);
	assert_buffer(&out, ", b---éé");
}

/* Reads through /proc, since C and the sanitizers forbid a look at memory that was freed. */
static bool memory_holds(uintptr_t address, const char *text)
{
	const int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
	char found[64] = {0};

	assert_int_equal(pread(memory, found, strlen(text), (off_t)address), strlen(text));
	close(memory);
	return strcmp(found, text) == 0;
}

static void a_secret_leaves_no_copy_on_growing_or_freeing(void **state)
{
	/* Past the start of the block, which free() overwrites anyway. */
	enum { OFFSET = 100 };
	struct buffer buffer = {.secret = true};

	(void)state;
	buffer_add_repeated(&buffer, "-", OFFSET);
	buffer_add(&buffer, "password");
	const uintptr_t first = (uintptr_t)buffer.bytes + OFFSET;
	assert_true(memory_holds(first, "password"));
	buffer_reserve(&buffer, 500);
	const uintptr_t second = (uintptr_t)buffer.bytes + OFFSET;
	assert_true(memory_holds(second, "password"));
	assert_false(memory_holds(first, "password"));
	buffer_free(&buffer);
	assert_false(memory_holds(second, "password"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(decimals_are_those_of_printf),
		cmocka_unit_test(numbers_are_padded_but_never_cut),
		cmocka_unit_test(printf_takes_any_length),
		cmocka_unit_test(joins_repeats_and_consumes),
		cmocka_unit_test(a_secret_leaves_no_copy_on_growing_or_freeing),
	};

	return cmocka_run_group_tests_name("buffer", tests, NULL, NULL);
}
