/* Functions return false and fill an error record; only the command line prints it. */
#ifndef JEFF_BASE_ERROR_H
#define JEFF_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_at, arguments_at)                                                       \
	__attribute__((format(printf, format_at, arguments_at)))

/* The exit statuses. */
enum status {
	STATUS_DONE = 0,
	STATUS_USAGE = 1,
	STATUS_NOT_FOUND = 2,
	STATUS_SEFF_ARRAY = 3,
	STATUS_FAILED = 4,
	STATUS_NOTHING = 5,
};

struct error {
	enum status status;
	/* The database gave no connection, so another source may stand in for it. */
	bool unreachable;
	char text[1024];
};

void error_set(struct error *error, enum status status, const char *format, ...) PRINTF_LIKE(3, 4);

/* Each fills the record and yields false. An argument may be the record's own text. */
#define fail(error, ...) (error_set(error, STATUS_FAILED, __VA_ARGS__), false)
#define fail_usage(error, ...) (error_set(error, STATUS_USAGE, __VA_ARGS__), false)

#endif
