/*
 * A step is taken as a row of 64-bit words, with places among the batch's texts for its pointers.
 * After the first step, whole, come the list of words that vary, a record of one size for each
 * step, and the texts. So any step can be read without those before it.
 */
#include "slurm/packed_steps.h"

#include <endian.h>

enum { WORDS = sizeof(struct step) / sizeof(uint64_t) };

_Static_assert(sizeof(struct step) % sizeof(uint64_t) == 0, "a step is whole words");

union step_words {
	struct step step;
	uint64_t words[WORDS];
};

/* The bits of one word that are not the same in all steps. */
struct varying {
	/* After the shift. */
	uint64_t mask;
	uint16_t place_in_record;
	uint8_t word;
	uint8_t shift;
};

struct packed_steps {
	size_t size;
	size_t step_size;
	size_t record_size;
	size_t texts_at;
	size_t varying_count;
	bool has_unusual;
	union step_words first;
	struct varying varying[];
};

/* Texts begin after this, so that 0 can stand for null and the last record be read as words. */
enum { TEXTS_MARGIN = sizeof(uint64_t) };

/* Only the last few are tried: a step mostly repeats its own node or a text of the step before. */
struct recent_text {
	const char *text;
	uintptr_t place;
};

static bool is_again(struct recent_text recent, const char *text)
{
	return recent.text && *recent.text == *text && strcmp(recent.text, text) == 0;
}

/* `recent` has the latest text of each kind. */
static void move_texts(struct step *step, struct recent_text *recent, struct buffer *texts)
{
	const char **const members[] = STEP_TEXTS(step);

	for (size_t i = 0; i < COUNT_OF(members); i++) {
		const char *const text = *members[i];

		if (!text)
			continue;
		if (i && is_again(recent[i - 1], text)) {
			recent[i] = recent[i - 1];
		} else if (!is_again(recent[i], text)) {
			recent[i] = (struct recent_text){text, texts->length};
			buffer_add_bytes(texts, text, strlen(text) + 1);
		}
		memcpy(members[i], &recent[i].place, sizeof recent[i].place);
	}
}

static void list_varying(struct packed_steps *head, struct varying *varying,
			 const union step_words *steps, size_t count)
{
	uint64_t differing[WORDS] = {0};

	for (size_t i = 1; i < count; i++)
		for (size_t word = 0; word < WORDS; word++)
			differing[word] |= steps[i].words[word] ^ steps->words[word];
	for (size_t word = 0; word < WORDS; word++) {
		if (!differing[word])
			continue;
		const int shift = __builtin_ctzll(differing[word]);
		const uint64_t mask = differing[word] >> shift;

		varying[head->varying_count++] = (struct varying){mask, (uint16_t)head->record_size,
								  (uint8_t)word, (uint8_t)shift};
		head->record_size += sizeof mask - (size_t)__builtin_clzll(mask) / 8;
	}
}

/* Each value is written as a whole word, whose unused end the next value overwrites. */
static void add_records(struct buffer *out, const struct packed_steps *head,
			const struct varying *varying, const union step_words *steps, size_t count)
{
	char *record = buffer_reserve(out, count * head->record_size + sizeof(uint64_t));

	for (size_t i = 0; i < count; i++, record += head->record_size) {
		for (const struct varying *each = varying; each < varying + head->varying_count;
		     each++) {
			const uint64_t bits =
				htole64((steps[i].words[each->word] ^ steps->words[each->word]) >>
					each->shift);

			memcpy(record + each->place_in_record, &bits, sizeof bits);
		}
	}
	out->length += count * head->record_size;
}

void packed_steps_add(struct buffer *out, const struct step *steps, size_t count)
{
	union step_words rows[BATCH_STEPS];
	struct recent_text recent[COUNT_OF((const char **[])STEP_TEXTS(&rows->step))] = {0};
	struct varying varying[WORDS] = {0};
	struct packed_steps head = {.step_size = sizeof *steps};
	struct buffer texts = {0};

	memcpy(rows, steps, count * sizeof *steps);
	buffer_add_bytes(&texts, (const char[TEXTS_MARGIN]){0}, TEXTS_MARGIN);
	for (size_t i = 0; i < count; i++) {
		head.has_unusual |= !step_is_usual(&steps[i]);
		move_texts(&rows[i].step, recent, &texts);
	}
	list_varying(&head, varying, rows, count);
	head.first = rows[0];
	head.texts_at =
		sizeof head + head.varying_count * sizeof *varying + count * head.record_size;
	while ((head.texts_at + texts.length) % 8)
		buffer_add_char(&texts, '\0');
	head.size = head.texts_at + texts.length;
	buffer_add_bytes(out, &head, sizeof head);
	buffer_add_bytes(out, varying, head.varying_count * sizeof *varying);
	add_records(out, &head, varying, rows, count);
	buffer_add_bytes(out, texts.bytes, texts.length);
	buffer_free(&texts);
}

size_t packed_steps_size(const struct packed_steps *packed)
{
	return packed->size;
}

bool packed_steps_are_usual(const struct packed_steps *packed)
{
	return !packed->has_unusual;
}

void packed_steps_get(const struct packed_steps *packed, size_t index, struct step *step)
{
	const struct varying *const end = packed->varying + packed->varying_count;
	const char *const record = (const char *)end + index * packed->record_size;
	const char *const texts = (const char *)packed + packed->texts_at;
	const char **const members[] = STEP_TEXTS(step);

	/* gcc would assign a whole step with an instruction that takes longer than all the rest. */
	memcpy(step, &packed->first, packed->step_size);
	for (const struct varying *each = packed->varying; each < end; each++) {
		uint64_t word;

		memcpy(&word, record + each->place_in_record, sizeof word);
		word = packed->first.words[each->word] ^ (le64toh(word) & each->mask)
								 << each->shift;
		memcpy((char *)step + each->word * sizeof word, &word, sizeof word);
	}
#pragma GCC unroll 20
	for (size_t i = 0; i < COUNT_OF(members); i++) {
		uintptr_t place;

		memcpy(&place, members[i], sizeof place);
		*members[i] = place ? texts + place : NULL;
	}
}
