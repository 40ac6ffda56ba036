/* For each 64 words of a record: a bit for each that is not 0, and then those words. */
#include "base/squeeze.h"

enum { WORD = sizeof(uint64_t), STRETCH = 64 * WORD };

void squeeze(struct buffer *out, const void *record, size_t size)
{
	for (size_t start = 0; start < size; start += STRETCH) {
		const size_t words = (size - start < STRETCH ? size - start : STRETCH) / WORD;
		uint64_t kept[1 + STRETCH / WORD];
		uint64_t present = 0;
		size_t count = 1;

		for (size_t i = 0; i < words; i++) {
			memcpy(&kept[count], (const char *)record + start + i * WORD, WORD);
			present |= (uint64_t)(kept[count] != 0) << i;
			count += kept[count] != 0;
		}
		kept[0] = present;
		buffer_add_bytes(out, kept, count * WORD);
	}
}

void unsqueeze(void *record, size_t size, const char *squeezed)
{
	memset(record, 0, size);
	for (size_t start = 0; start < size; start += STRETCH) {
		uint64_t present;

		memcpy(&present, squeezed, WORD);
		for (squeezed += WORD; present; present &= present - 1, squeezed += WORD)
			memcpy((char *)record + start + (size_t)__builtin_ctzll(present) * WORD,
			       squeezed, WORD);
	}
}
