/*
 * Each NAME_fuzz.c defines fuzz(), and is linked with libFuzzer or with replay.c. Inside it, every
 * file that jeff opens holds the input, no user or group has a name, no program can be run, no
 * database answers, and waiting takes no time. A harness that needs files and programs of its own
 * uses site.h.
 */
#ifndef JEFF_TESTS_HARNESS_H
#define JEFF_TESTS_HARNESS_H

#include <stddef.h>
#include <stdint.h>

#include "view/views.h"

/* The present, in every harness: an hour after the recordings were made. */
#define FUZZ_NOW 1798885500.0

#define REQUIRE(condition) ((condition) ? (void)0 : broken(#condition, __FILE__, __LINE__))

/* `text` is a copy of the input with a terminator added, and may be changed. */
void fuzz(char *text, size_t length);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

_Noreturn void broken(const char *promise, const char *file, int line);
int open_bytes(const void *bytes, size_t length);
int open_input(void);
bool input_contains(const char *text);

/* A job that ran on two nodes, for parsers that only add to one. Its steps are static. */
struct job sample_job(void);
void check_output(struct buffer *output, const struct view_type *type, const struct format *format);
/* No text may add a header or a part, end the message early, or be refused by a mail server. */
void check_mail_message(char *message, bool has_html);
/* Each checks what must hold of any output. `value` is that of the view's option, or the text of
 * its script. */
void show_in_view(const struct view_type *type, struct style style, const char *value,
		  const struct job *jobs, size_t count);
/* The format of that option. */
const struct format *format_named(const char *option);
void show_in_every_view(const struct job *jobs, size_t count);

#endif
