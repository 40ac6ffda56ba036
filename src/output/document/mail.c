#include "output/document/mail.h"

#include <stdlib.h>
#include <time.h>

#include "base/mail_address.h"
#include "base/scan.h"
#include "base/text.h"

enum { LINE_WANTED = 76, LINE_LIMIT = 900 };

/* Quoted-printable never has "=_", and other text is encoded if it has this. */
#define BOUNDARY "=_jeff"

/* One item of a list: "Name <address>", or addresses between blanks. All or nothing is added. */
static bool add_addresses_of_item(const char *item, const char *domain, struct words *addresses)
{
	const char *const open = strrchr(item, '<');
	struct words found = {0};
	struct buffer address = {0};
	bool valid = !strpbrk(item, "\r\n");

	if (open && item[strlen(item) - 1] == '>')
		words_add_bytes(&found, open + 1, strlen(open) - 2);
	else
		words_split(&found, item, " \t");
	for (size_t i = 0; i < found.count; i++) {
		buffer_add(&address, found.items[i]);
		if (domain && !strchr(found.items[i], '@'))
			buffer_printf(&address, "@%s", domain + (*domain == '@'));
		free(found.items[i]);
		found.items[i] = alloc_text(buffer_text(&address));
		address.length = 0;
		valid = valid && is_mail_address(found.items[i], strlen(found.items[i]));
	}
	for (size_t i = 0; valid && i < found.count; i++)
		words_add_once(addresses, found.items[i]);
	buffer_free(&address);
	words_free(&found);
	return valid;
}

bool mail_find_addresses(const char *list, const char *domain, struct words *addresses)
{
	struct words items = {0};

	words_split(&items, list, ",;");
	bool valid = items.count > 0;
	for (size_t i = 0; i < items.count; i++)
		valid = add_addresses_of_item(items.items[i], domain, addresses) && valid;
	words_free(&items);
	return valid;
}

bool mail_find_sender(const char *from, const char *domain, struct words *addresses)
{
	size_t length;

	return mail_address_of_sender(from, &length) &&
	       add_addresses_of_item(from, domain, addresses);
}

static bool is_printable_ascii(char byte)
{
	return byte >= ' ' && byte <= '~';
}

/* Whether a header may hold it as it is. Clients would decode what follows "=?". */
static bool suits_header(const char *text)
{
	for (const char *at = text; *at; at++)
		if (!is_printable_ascii(*at))
			return false;
	return strlen(text) <= LINE_LIMIT && !strstr(text, "=?");
}

/* RFC 2047's encoded words, one to a line. None may end inside a character. */
static void add_encoded_words(struct buffer *out, const char *text)
{
	enum { ENOUGH = 42 };

	for (const char *separator = ""; *text; separator = "\n") {
		buffer_printf(out, "%s =?UTF-8?Q?", separator);
		const size_t start = out->length;
		for (; *text && (out->length - start < ENOUGH || (*text & 0xc0) == 0x80); text++)
			if (*text == ' ' || *text == '-' || is_letter(*text) || is_digit(*text))
				buffer_add(out, *text == ' ' ? "_" : (char[]){*text, '\0'});
			else
				buffer_printf(out, "=%02X", (unsigned char)*text);
		buffer_add(out, "?=");
	}
}

/* Adds a blank and the word, on a new line of the header if this one is full. */
static void add_folded(struct buffer *out, const char *word, size_t length, size_t *column)
{
	if (length && *column + 1 + length > LINE_WANTED && *column > sizeof "Subject:") {
		buffer_add_char(out, '\n');
		*column = 0;
	}
	buffer_add_char(out, ' ');
	buffer_add_bytes(out, word, length);
	*column += 1 + length;
}

static void add_header(struct buffer *out, const char *name, const char *value)
{
	size_t column = strlen(name);

	buffer_add(out, name);
	while (*value) {
		const size_t length = strcspn(value, " ");
		add_folded(out, value, length, &column);
		value += length + (value[length] == ' ');
	}
	buffer_add_char(out, '\n');
}

static void add_subject(struct buffer *out, const char *subject)
{
	struct buffer visible = {0};

	text_add_visible(&visible, subject);
	if (suits_header(buffer_text(&visible))) {
		add_header(out, "Subject:", buffer_text(&visible));
	} else {
		buffer_add(out, "Subject:");
		add_encoded_words(out, buffer_text(&visible));
		buffer_add_char(out, '\n');
	}
	buffer_free(&visible);
}

static void add_sender(struct buffer *out, const char *from, const char *address)
{
	struct buffer visible = {0};

	text_add_visible(&visible, strchr(from, '<') ? from : "");
	buffer_text(&visible)[strcspn(buffer_text(&visible), "<")] = '\0';
	const char *const name = trim(visible.bytes);
	buffer_add(out, "From:");
	if (!suits_header(name) || strpbrk(name, "\"\\")) {
		add_encoded_words(out, name);
		buffer_add_char(out, '\n');
	} else if (*name) {
		buffer_printf(out, " \"%s\"", name);
	}
	buffer_printf(out, *name ? " <%s>\n" : " %s\n", address);
	buffer_free(&visible);
}

static void add_date(struct buffer *out)
{
	const time_t now = time(NULL);
	struct tm local;
	char text[64];

	strftime(text, sizeof text, "%a, %d %b %Y %H:%M:%S %z", localtime_r(&now, &local));
	add_header(out, "Date:", text);
}

/* A lone dot ends sendmail's input, and a mailbox file marks each message with "From ". */
static bool starts_badly(const char *line)
{
	return *line == '.' || starts_with(line, "From ");
}

static bool needs_encoding(const char *text)
{
	size_t column = 0;

	for (const char *at = text; *at; at++) {
		if ((!column && starts_badly(at)) || column > LINE_LIMIT ||
		    (!is_printable_ascii(*at) && *at != '\n'))
			return true;
		column = *at == '\n' ? 0 : column + 1;
	}
	return strstr(text, BOUNDARY) != NULL;
}

static void add_quoted_printable(struct buffer *out, const char *text)
{
	size_t column = 0;

	for (; *text; text++) {
		if (*text != '\n' && column + strlen("=XX=") > LINE_WANTED) {
			buffer_add(out, "=\n");
			column = 0;
		}
		const bool last_blank = *text == ' ' && (text[1] == '\n' || !text[1]);
		const bool as_is =
			*text == '\n' || (is_printable_ascii(*text) && *text != '=' &&
					  !last_blank && (column || !starts_badly(text)));
		if (as_is)
			buffer_add_char(out, *text);
		else
			buffer_printf(out, "=%02X", (unsigned char)*text);
		column = *text == '\n' ? 0 : column + (as_is ? 1 : 3);
	}
}

/* Plain text stays legible in the file, for whoever reads a letter before it is sent. */
static void add_part(struct buffer *out, const char *type, const char *text)
{
	const bool encoded = needs_encoding(text);

	buffer_printf(out, "Content-Type: %s; charset=UTF-8\nContent-Transfer-Encoding: %s\n\n",
		      type, encoded ? "quoted-printable" : "7bit");
	if (encoded)
		add_quoted_printable(out, text);
	else
		buffer_add(out, text);
	if (out->bytes[out->length - 1] != '\n')
		buffer_add_char(out, '\n');
}

static void add_body(struct buffer *out, const struct mail *mail)
{
	buffer_add(out, "MIME-Version: 1.0\n");
	if (!mail->html) {
		add_part(out, "text/plain", mail->text);
		return;
	}
	buffer_add(out, "Content-Type: multipart/alternative; boundary=\"" BOUNDARY "\"\n"
			"\n--" BOUNDARY "\n");
	add_part(out, "text/plain", mail->text);
	buffer_add(out, "\n--" BOUNDARY "\n");
	add_part(out, "text/html", mail->html);
	buffer_add(out, "\n--" BOUNDARY "--\n");
}

static bool find_sender(const struct mail *mail, struct words *sender, struct error *error)
{
	return !mail->from || mail_find_sender(mail->from, mail->domain, sender) ||
	       fail(error, "cannot send mail from '%s'; MailFrom must be one address", mail->from);
}

bool mail_write(const struct mail *mail, struct buffer *out, struct error *error)
{
	struct words sender = {0};
	struct words recipients = {0};
	struct buffer to = {0};
	const bool valid =
		find_sender(mail, &sender, error) &&
		(mail_find_addresses(mail->to, mail->domain, &recipients) ||
		 fail(error, "cannot send mail to '%s'%s%s, which is no plain address", mail->to,
		      mail->domain ? " at " : "", mail->domain ? mail->domain : ""));

	if (valid) {
		if (mail->from)
			add_sender(out, mail->from, sender.items[0]);
		words_join(&recipients, ", ", &to);
		add_header(out, "To:", buffer_text(&to));
		add_subject(out, mail->subject);
		add_date(out);
		/* No holiday notice should answer it. */
		buffer_add(out, "Auto-Submitted: auto-generated\n");
		add_body(out, mail);
	}
	buffer_free(&to);
	words_free(&recipients);
	words_free(&sender);
	return valid;
}
