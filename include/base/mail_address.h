/* Mail addresses that are safe in a header and on sendmail's command line. */
#ifndef JEFF_BASE_MAIL_ADDRESS_H
#define JEFF_BASE_MAIL_ADDRESS_H

#include <stdbool.h>
#include <stddef.h>

/* "user" or "user@domain". */
bool is_mail_address(const char *text, size_t length);
/* The address in "address" or "Name <address>", and its length. Null for anything else. */
const char *mail_address_of_sender(const char *sender, size_t *length);

#endif
