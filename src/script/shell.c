#include "script/shell.h"

#include <string.h>

#include "base/alloc.h"
#include "base/scan.h"

/* A pipeline. */
struct statement {
	const char *start;
	const char *end;
	bool piped;
	/* One of its programs runs its arguments as commands. */
	bool runs_strings;
	/* The word that ends its here-document, or null. */
	const char *document_end;
};

static inline bool is_word(const char *at, const char *word)
{
	return *at == *word && starts_with(at, word) && strchr(" \t\r\n;", at[strlen(word)]);
}

static bool runs_strings(const char *at)
{
	static const char *const names[] = {"eval",  "sh",   "bash",  "zsh",	  "ssh",
					    "xargs", "trap", "alias", "parallel", "-c"};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (is_word(at, names[i]))
			return true;
	return false;
}

static bool only_prints(const struct statement *statement)
{
	const char *at = statement->start + strspn(statement->start, " \t{");

	if (is_word(at, "then") || is_word(at, "else") || is_word(at, "do"))
		at += strcspn(at, " \t\r\n;");
	scan_blanks(&at);
	return !statement->runs_strings && (is_word(at, "echo") || is_word(at, "printf"));
}

static bool means_nothing_to_shell(char byte)
{
	return is_letter(byte) || is_digit(byte) || byte == '-' || byte == '.' || byte == '_';
}

/* Past the string, comment, escaped character or name that starts here; else past one byte. */
static const char *skip_piece(const char *at, const char *start)
{
	if (means_nothing_to_shell(*at)) {
		while (means_nothing_to_shell(*at))
			at++;
		return at;
	}
	if (*at == '#' && (at == start || is_blank(at[-1]) || at[-1] == '\n'))
		return at + strcspn(at, "\n");
	if (*at != '"' && *at != '\'')
		return at + (*at == '\\' && at[1] ? 2 : 1);
	const char *end = at + 1;

	while (*end && *end != *at)
		end += *at == '"' && *end == '\\' && end[1] ? 2 : 1;
	return *end ? end + 1 : at + 1;
}

static bool may_come_before_name(char byte)
{
	return byte == ' ' || byte == '\t' || byte == '/' || byte == '|' || byte == '(';
}

static struct statement read_statement(const char *start)
{
	struct statement statement = {.start = start};
	const char *at = start;

	for (; *at && *at != '\n' && *at != ';'; at = skip_piece(at, start)) {
		if (starts_with(at, "||") ||
		    (*at == '&' && (at == start || !strchr("<>|", at[-1])) && at[1] != '>'))
			break;
		statement.piped |= *at == '|';
		if (at == start || may_come_before_name(at[-1]))
			statement.runs_strings |= runs_strings(at);
		if (starts_with(at, "<<") && at[2] != '<' && (at == start || at[-1] != '<'))
			statement.document_end = at + 2 + strspn(at + 2, "- \t'\"\\");
	}
	statement.end = at;
	return statement;
}

static bool substitutes(const char *start, const char *end)
{
	for (const char *at = start; at < end; at++)
		if (*at == '`' || (at[0] == '$' && at[1] == '('))
			return true;
	return false;
}

/* `parts` is that of the statement's first byte. */
static void mark_statement(const struct statement *statement, unsigned char *parts)
{
	const char *const start = statement->start;
	const bool prints = only_prints(statement);
	/* What goes to a pipe or a file may be another program's input. */
	const char *const arrow = memchr(start, '>', (size_t)(statement->end - start));
	const bool kept = statement->piped || (arrow && arrow[1] != '&');

	if (prints && !substitutes(start, statement->end)) {
		memset(parts, kept ? SHELL_ARGUMENT : SHELL_PROSE,
		       (size_t)(statement->end - start));
		return;
	}
	for (const char *at = start, *end; at < statement->end; at = end) {
		end = skip_piece(at, start);
		/* A variable's value may be run later, and so may a string in another language. */
		const bool is_argument = (*at == '"' || *at == '\'') && at > start &&
					 is_blank(at[-1]) && !statement->runs_strings;
		if (*at == '#' && end > at + 1)
			memset(parts + (at - start), SHELL_PROSE, (size_t)(end - at));
		else if (is_argument && !substitutes(at, end))
			memset(parts + (at - start), SHELL_ARGUMENT, (size_t)(end - at));
	}
}

/* Its quotes need not be in pairs. If it has no end, the rest is unclear. */
static const char *skip_document(const char *line, const char *word)
{
	const size_t length = strcspn(word, " \t\r\n'\";&|<>)");

	/* "1 << 3" is a shift. */
	if (!is_letter(*word) && *word != '_')
		return line;
	for (const char *at = line; at; at = strchr(at, '\n')) {
		at += strspn(at, "\n\t");
		if (strncmp(at, word, length) == 0 && strchr("\r\n", at[length]))
			return at;
	}
	return line + strlen(line);
}

unsigned char *shell_parts(const char *text)
{
	unsigned char *const parts = alloc_zeroed(strlen(text) + 1, 1);
	const char *document_end = NULL;

	for (const char *at = text; *at;) {
		const struct statement statement = read_statement(at);

		mark_statement(&statement, parts + (at - text));
		document_end = statement.document_end ? statement.document_end : document_end;
		at = statement.end + (*statement.end != '\0');
		if (document_end && *statement.end == '\n') {
			at = skip_document(at, document_end);
			document_end = NULL;
		}
	}
	return parts;
}
