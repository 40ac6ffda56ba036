/* Changing bytes seldom turns a number into an absurd one that still parses, so this helps. */
#include "base/scan.h"
#include "harness.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);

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
