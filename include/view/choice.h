/* Columns as the caller names them: in --format, --where, --sort and --by. */
#ifndef JEFF_VIEW_CHOICE_H
#define JEFF_VIEW_CHOICE_H

#include "view/columns.h"

enum { CHOICE_LIMIT = 256, CHOICE_WIDTH_LIMIT = 4096 };

struct chosen {
	const struct column *column;
	/* 0 to fit the contents. */
	size_t width;
	bool left;
	/* Set by marks after a default's name: "?" hides it if every row has the same, "!" if
	 * empty. */
	bool hide_if_same;
	bool hide_if_empty;
	/* From "~1" on: the order in which a narrow table gives up its defaults. */
	unsigned expendable;
};

struct choice {
	struct chosen *items;
	size_t count;
	size_t capacity;
};

/* The rows that a view has: one of the FOR_ flags, and for groups their keys. */
struct scope {
	unsigned kind;
	const struct choice *keys;
};

/* Null if there is no such column, in any case, or if these rows do not have it. */
const struct column *choice_find(const char *name, struct scope scope, struct error *error);
/* Appends "JobID,JobName%20". */
bool choice_add(struct choice *choice, const char *list, struct scope scope, struct error *error);
/* Appends a view's own list, which may have marks. */
void choice_add_defaults(struct choice *choice, const char *list, struct scope scope);
/* A column that is named twice stays in its first place, as it was last described. */
void choice_drop_repeats(struct choice *choice);
uint32_t choice_needs(const struct choice *choice);
void choice_free(struct choice *choice);

/* The text of --helpformat. */
void choice_add_help(struct buffer *out);

#endif
