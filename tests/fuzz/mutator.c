/* What only libFuzzer calls: when to stop, and one more way to change an input. */
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "base/scan.h"
#include "harness.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);
int LLVMFuzzerInitialize(const int *argc, char ***argv);

/* libFuzzer's own limit goes by the clock, of which an idle process on a busy machine gets little.
 * On SIGUSR1 it finishes the input at hand and prints its totals. */
int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	const char *const seconds = getenv("FUZZ_SECONDS");
	struct sigevent stop = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1};
	timer_t timer;

	(void)argc;
	(void)argv;
	if (!seconds)
		return 0;
	const struct itimerspec limit = {.it_value.tv_sec = strtol(seconds, NULL, 10)};
	REQUIRE(limit.it_value.tv_sec > 0);
	REQUIRE(timer_create(CLOCK_PROCESS_CPUTIME_ID, &stop, &timer) == 0);
	REQUIRE(timer_settime(timer, 0, &limit, NULL) == 0);
	return 0;
}

/* Changing bytes seldom turns a number into an absurd one that still parses, so this helps. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed)
{
	static const char *const extremes[] = {"",
					       "0",
					       "1",
					       "2",
					       "2147483648",
					       "4294967293",
					       "4294967294",
					       "4294967295",
					       "9007199254740993",
					       "9223372036854775000",
					       "18446744073709551615"};
	const char *const extreme = extremes[seed / 2 % COUNT_OF(extremes)];
	const size_t added = strlen(extreme);
	size_t start = length ? seed / 32 % length : 0;

	while (start < length && !is_digit((char)bytes[start]))
		start++;
	if (seed % 2 || start == length || length + added > room)
		return LLVMFuzzerMutate(bytes, length, room);
	size_t end = start;
	while (start && is_digit((char)bytes[start - 1]))
		start--;
	while (end < length && is_digit((char)bytes[end]))
		end++;
	memmove(bytes + start + added, bytes + end, length - end);
	for (size_t i = 0; i < added; i++)
		bytes[start + i] = (uint8_t)extreme[i];
	return start + added + length - end;
}
