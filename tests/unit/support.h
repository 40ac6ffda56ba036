/* What every unit test needs: cmocka, repeatable random numbers, and assertions for jeff's types.
 */
#ifndef JEFF_TESTS_SUPPORT_H
#define JEFF_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
/* The name is jeff's own, in base/error.h. Tests use fail_test(). */
#undef fail
#undef fail_msg

#include "base/amount.h"
#include "base/buffer.h"

#define fail_test(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

/* Runs the statement after it with `row` pointing at each element of an array in turn. */
#define FOR_EACH(row, table)                                                                       \
	for (__typeof__ (&(table)[0])(row) = (table); (row) < (table) + COUNT_OF(table); (row)++)

/* Equal to within rounding; UNKNOWN equals itself and nothing else, as does UNLIMITED. */
#define assert_amount(actual, expected) assert_amount_for(#actual, actual, expected)
#define assert_near(actual, expected, margin)                                                      \
	check_amount(#actual, actual, expected, margin, __FILE__, __LINE__)
#define assert_unknown(actual) assert_amount(actual, UNKNOWN)
/* Also empties the buffer, which is then ready for the next case and needs no freeing. */
#define assert_buffer(buffer, expected) assert_buffer_for(#buffer, buffer, expected)
#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)

/* For tables: `label` says which row failed. */
#define assert_amount_for(label, actual, expected)                                                 \
	check_amount(label, actual, expected, 0, __FILE__, __LINE__)
#define assert_buffer_for(label, buffer, expected)                                                 \
	check_buffer(label, buffer, expected, __FILE__, __LINE__)
#define assert_for(label, condition)                                                               \
	((condition) ? (void)0 : fail_test("%s: not true that %s", label, #condition))

_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);
void check_amount(const char *label, amount actual, amount expected, amount margin,
		  const char *file, int line);
void check_buffer(const char *label, struct buffer *buffer, const char *expected, const char *file,
		  int line);
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

/* The same seed gives the same numbers on every machine. */
void random_seed(uint64_t seed);
uint64_t random_bits(void);
/* From 0 to `limit` - 1. */
uint64_t random_below(uint64_t limit);
/* From 0 up to, but never, 1. */
double random_fraction(void);

/* A descriptor from which `length` bytes can be read. The caller closes it. */
int descriptor_holding(const void *bytes, size_t length);

#endif
