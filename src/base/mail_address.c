#include "base/mail_address.h"

#include <string.h>

#include "base/scan.h"

enum { ADDRESS_LIMIT = 254 };

static bool consists_of(const char *text, size_t length, const char *punctuation)
{
	for (size_t i = 0; i < length; i++)
		if (!is_letter(text[i]) && !is_digit(text[i]) && !strchr(punctuation, text[i]))
			return false;
	return length > 0;
}

/* Narrower than RFC 5322: mailers take a dash for an option, and | / ! % for ways of delivery. */
bool is_mail_address(const char *text, size_t length)
{
	const char *const at = memchr(text, '@', length);
	const size_t local = at ? (size_t)(at - text) : length;

	return *text != '-' && length <= ADDRESS_LIMIT && consists_of(text, local, "._-+='&#$~") &&
	       (!at || consists_of(at + 1, length - local - 1, ".-_"));
}

const char *mail_address_of_sender(const char *sender, size_t *length)
{
	const char *const bracket = strchr(sender, '<');
	const char *const address = bracket ? bracket + 1 : sender;

	/* A name with either sign is a second address. */
	for (const char *name = sender; bracket && name < bracket; name++)
		if ((unsigned char)*name < ' ' || strchr("\x7f>@", *name))
			return NULL;
	*length = strcspn(address, ">");
	return strcmp(address + *length, bracket ? ">" : "") == 0 &&
			       is_mail_address(address, *length)
		       ? address
		       : NULL;
}
