#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void buffer_grow(struct buffer *buffer, size_t capacity)
{
	struct buffer old = *buffer;

	/* realloc() would leave a copy of a secret in the block that it frees. */
	buffer->bytes = alloc_grow(old.secret ? NULL : old.bytes, &buffer->capacity, capacity, 1);
	if (old.secret && old.bytes) {
		memcpy(buffer->bytes, old.bytes, old.capacity);
		buffer_free(&old);
	}
}

void buffer_add_repeated(struct buffer *buffer, const char *text, size_t times)
{
	const size_t length = strlen(text);

	if (length == 1) {
		memset(buffer_reserve(buffer, times), *text, times);
		buffer->length += times;
		return;
	}
	while (times--)
		buffer_add_bytes(buffer, text, length);
}

void buffer_add_item(struct buffer *buffer, const char *separator, const char *text)
{
	if (buffer->length)
		buffer_add(buffer, separator);
	buffer_add(buffer, text);
}

static inline size_t count_digits(uint64_t number)
{
	size_t length = 1;

	for (uint64_t power = 10; length < 20 && number >= power; power *= 10)
		length++;
	return length;
}

/* Writes the number's last `length` digits, and returns the number that the others make. */
static inline uint64_t write_digits(char *text, size_t length, uint64_t number)
{
	for (; length--; number /= 10)
		text[length] = (char)('0' + number % 10);
	return number;
}

void buffer_add_padded_number(struct buffer *buffer, uint64_t number, size_t digits)
{
	const size_t own = count_digits(number);
	const size_t length = own < digits ? digits : own;

	write_digits(buffer_reserve(buffer, length), length, number);
	buffer->length += length;
}

void buffer_add_number(struct buffer *buffer, uint64_t number)
{
	buffer_add_padded_number(buffer, number, 1);
}

void buffer_add_decimal(struct buffer *buffer, double number, unsigned decimals)
{
	static const double scales[] = {1, 10, 100, 1000, 10000};
	const double scaled = number * scales[decimals];
	const bool in_range = scaled >= 0 && scaled < 0x1p52;
	const int64_t below = in_range ? (int64_t)scaled : 0;
	const double fraction = scaled - (double)below;

	/* Scaling may round a number to a tie, though never across one. There only printf's exact
	 * arithmetic gives the digit that seff prints. */
	if (!in_range || fraction == 0.5) {
		buffer_printf(buffer, "%.*f", (int)decimals, number);
		return;
	}
	const uint64_t rounded = (uint64_t)below + (fraction > 0.5);
	const size_t digits = count_digits(rounded);
	const size_t whole = digits > decimals ? digits - decimals : 1;
	char *const text = buffer_reserve(buffer, whole + 1 + decimals);

	write_digits(text, whole, write_digits(text + whole + 1, decimals, rounded));
	text[whole] = '.';
	buffer->length += whole + (decimals ? 1 + decimals : 0);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	for (size_t room = 256;;) {
		va_list arguments;

		va_start(arguments, format);
		const int length =
			vsnprintf(buffer_reserve(buffer, room), room + 1, format, arguments);
		va_end(arguments);
		if (length < 0)
			alloc_failed();
		if ((size_t)length <= room) {
			buffer->length += (size_t)length;
			return;
		}
		room = (size_t)length;
	}
}

void buffer_consume(struct buffer *buffer, size_t length)
{
	buffer->length -= length;
	if (length)
		memmove(buffer->bytes, buffer->bytes + length, buffer->length);
}

void buffer_free(struct buffer *buffer)
{
	if (buffer->secret && buffer->bytes)
		explicit_bzero(buffer->bytes, buffer->capacity);
	free(buffer->bytes);
	*buffer = (struct buffer){0};
}
