#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static uint64_t random_state;

_Noreturn void fail_at(const char *file, int line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	_fail(file, line);
	abort();
}

void check_amount(const char *label, amount actual, amount expected, amount margin,
		  const char *file, int line)
{
	if (actual == expected || (!known(actual) && !known(expected)))
		return;
	if (isfinite(expected) && fabs(actual - expected) <= margin + fabs(expected) * 1e-12)
		return;
	fail_at(file, line, "%s: got %.15g, expected %.15g", label, actual, expected);
}

void check_buffer(const char *label, struct buffer *buffer, const char *expected, const char *file,
		  int line)
{
	if (strcmp(buffer_text(buffer), expected) != 0 || buffer->length != strlen(expected))
		fail_at(file, line, "%s: got '%s', expected '%s'", label, buffer->bytes, expected);
	buffer_free(buffer);
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
	if ((strstr(text, part) != NULL) != wanted)
		fail_at(file, line, "'%s' is %s in '%s'", part, wanted ? "not" : "found", text);
}

void random_seed(uint64_t seed)
{
	random_state = seed;
}

/* SplitMix64. */
uint64_t random_bits(void)
{
	uint64_t bits = random_state += 0x9e3779b97f4a7c15U;

	bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
	bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
	return bits ^ (bits >> 31);
}

uint64_t random_below(uint64_t limit)
{
	return random_bits() % limit;
}

double random_fraction(void)
{
	return (double)(random_bits() >> 11) * 0x1p-53;
}

int descriptor_holding(const void *bytes, size_t length)
{
	const int descriptor = memfd_create("test", MFD_CLOEXEC);

	assert_int_equal(pwrite(descriptor, bytes, length, 0), length);
	return descriptor;
}
