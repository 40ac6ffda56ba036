#include "config/settings.h"

#include <fcntl.h>
#include <stdio.h>
#include <strings.h>

#include "base/mail_address.h"
#include "base/scan.h"
#include "base/words.h"
#include "config/conf_include.h"
#include "slurm/units.h"

static bool parse_timeout(const char *text, amount *value)
{
	return (parse_decimal(text, value) || (span_scan_with_unit(&text, value) && !*text)) &&
	       *value > 0 && *value <= HOUR;
}

static bool parse_port(const char *text, amount *value)
{
	return parse_decimal(text, value) && *value <= UINT16_MAX && *value == round_down(*value);
}

bool parse_yes_or_no(const char *text, amount *value)
{
	*value = strcasecmp(text, "yes") == 0 || strcasecmp(text, "true") == 0 ||
		 strcmp(text, "1") == 0;
	return *value > 0 || strcasecmp(text, "no") == 0 || strcasecmp(text, "false") == 0 ||
	       strcmp(text, "0") == 0;
}

static bool is_private_data_word(const char *word)
{
	static const char *const stems[] = {"account", "all",	      "cloud", "event",
					    "job",     "node",	      "none",  "partition",
					    "usage",   "reservation", "user"};

	for (size_t i = 0; i < COUNT_OF(stems); i++) {
		const char *rest = word;
		if (scan_word(&rest, stems[i]) && (!*rest || strcasecmp(rest, "s") == 0))
			return true;
	}
	return false;
}

static bool parse_private_data(const char *text, amount *value)
{
	struct words words = {0};

	words_split(&words, text, ",");
	bool valid = words.count > 0;
	for (size_t i = 0; i < words.count; i++)
		valid = valid && is_private_data_word(words.items[i]);
	words_free(&words);
	*value = strcasestr(text, "job") || strcasestr(text, "all");
	return valid;
}

static bool is_absolute_path(const char *text)
{
	return *text == '/';
}

/* The length of the letters, digits and `punctuation` that the text starts with. */
static size_t word_length(const char *text, const char *punctuation)
{
	size_t length = 0;

	while (is_letter(text[length]) || is_digit(text[length]) ||
	       (text[length] && strchr(punctuation, text[length])))
		length++;
	return length;
}

static bool is_domain(const char *text)
{
	text += *text == '@';
	return word_length(text, "") && !text[word_length(text, ".-_")];
}

static bool is_sender(const char *text)
{
	size_t length;

	return mail_address_of_sender(text, &length) != NULL;
}

static const struct key {
	const char *name;
	/* Null for plain text. */
	bool (*parse)(const char *text, amount *value);
	const char *expected;
	amount fallback;
	/* For text that has a form. It may always be empty, which is the default. */
	bool (*is_valid)(const char *text);
} keys[SETTING_COUNT] = {
	[SETTING_CLUSTER_NAME] = {.name = "ClusterName"},
	[SETTING_HEADROOM] = {.name = "Headroom"},
	[SETTING_MIN_ELAPSED] = {.name = "MinElapsed"},
	[SETTING_HELP_URL] = {.name = "HelpURL"},
	[SETTING_SENDMAIL] = {"Sendmail",
			      .expected = "an absolute path, such as /usr/sbin/sendmail",
			      .is_valid = is_absolute_path},
	[SETTING_MAIL_FROM] =
		{"MailFrom",
		 .expected = "one address, such as hpc@example.org or \"HPC <hpc@example.org>\"",
		 .is_valid = is_sender},
	[SETTING_MAIL_DOMAIN] = {"MailDomain", .expected = "a domain, such as example.org",
				 .is_valid = is_domain},
	[SETTING_DIGEST_ABOVE] = {"DigestAbove", parse_decimal, "a number of hours",
				  .fallback = 100},
	[SETTING_TIMEOUT] = {"Timeout", parse_timeout, "from 1 to 3600 seconds", .fallback = 2},
	[SETTING_STORAGE_HOST] = {.name = "StorageHost"},
	[SETTING_STORAGE_BACKUP_HOST] = {.name = "StorageBackupHost"},
	[SETTING_STORAGE_PORT] = {"StoragePort", parse_port, "a port number", .fallback = 3306},
	[SETTING_STORAGE_LOC] = {.name = "StorageLoc"},
	[SETTING_STORAGE_USER] = {.name = "StorageUser"},
	[SETTING_STORAGE_PASS] = {.name = "StoragePass"},
	[SETTING_STORAGE_PARAMETERS] = {.name = "StorageParameters"},
	[SETTING_PRIVATE_DATA] = {"PrivateData", parse_private_data,
				  "'jobs', 'none' or slurmdbd.conf's own list", .fallback = 0},
	[SETTING_SLURM_USER] = {.name = "SlurmUser"},
	[SETTING_DISABLE_COORD] = {"DisableCoordDBD", parse_yes_or_no, "'yes' or 'no'",
				   .fallback = 0},
	[SETTING_MAX_QUERY_TIME_RANGE] = {"MaxQueryTimeRange", span_parse_limit,
					  "a time such as 31-00:00:00", .fallback = UNLIMITED},
	[SETTING_STORAGE_PASS_SCRIPT] = {.name = "StoragePassScript"},
};

struct reading {
	struct settings *settings;
	enum settings_file file;
};

static bool file_may_hold(enum settings_file file, enum setting key)
{
	return file == FILE_SLURMDBD_CONF ? key >= SETTING_STORAGE_HOST
					  : key != SETTING_STORAGE_PASS_SCRIPT;
}

const char *setting_name(enum setting key)
{
	return keys[key].name;
}

enum setting setting_named(const char *name, enum settings_file file)
{
	for (enum setting key = 0; key < SETTING_COUNT; key++)
		if (strcasecmp(keys[key].name, name) == 0 && file_may_hold(file, key))
			return key;
	return SETTING_COUNT;
}

bool settings_set(struct settings *settings, enum setting key, const char *value,
		  struct error *error)
{
	amount number;

	if ((keys[key].parse && !keys[key].parse(value, &number)) ||
	    (keys[key].is_valid && *value && !keys[key].is_valid(value)))
		return fail(error, "%s must be %s", keys[key].name, keys[key].expected);
	alloc_free_secret(settings->text[key]);
	settings->text[key] = *value ? alloc_text(value) : NULL;
	return true;
}

/* Neither key nor value is quoted in a message: an unquoted password can end up as either. */
static bool take_pair(void *context, const char *name, const char *value, struct error *error)
{
	const struct reading *const reading = context;
	const enum setting key = setting_named(name, reading->file);

	if (key == SETTING_COUNT)
		return reading->file == FILE_SLURMDBD_CONF ||
		       fail(error, "unknown key; 'man jeff.conf' lists the keys");
	return settings_set(reading->settings, key, value, error);
}

bool settings_read(struct settings *settings, int descriptor, const char *path,
		   enum settings_file file, struct error *error)
{
	struct reading reading = {settings, file};
	const struct conf_reader reader = {.take = take_pair, .context = &reading};

	return conf_read(descriptor, path, &reader, error);
}

bool settings_read_without_include(struct settings *settings, int descriptor, const char *path,
				   struct error *error)
{
	struct reading reading = {settings, FILE_OF_JEFF};
	const struct conf_reader reader = {.take = take_pair, .context = &reading};

	return conf_parse_file(&(struct conf_parse){.reader = &reader}, descriptor, path, error);
}

bool settings_read_if_there(struct settings *settings, const char *path, enum settings_file file,
			    bool *found, struct error *error)
{
	const int descriptor = open(path, O_RDONLY | O_CLOEXEC);

	*found = descriptor >= 0;
	return !*found || settings_read(settings, descriptor, path, file, error);
}

void settings_set_default(struct settings *settings, enum setting key, const char *value)
{
	if (!settings->text[key])
		settings->text[key] = alloc_text(value);
}

void settings_suggest_timeout(struct settings *settings, uint32_t seconds)
{
	char text[sizeof "60"];

	snprintf(text, sizeof text, "%u", seconds < 60 ? seconds : 60);
	if (seconds)
		settings_set_default(settings, SETTING_TIMEOUT, text);
}

amount settings_number(const struct settings *settings, enum setting key)
{
	amount value = keys[key].fallback;

	if (settings->text[key])
		keys[key].parse(settings->text[key], &value);
	return value;
}

bool settings_name_database(const struct settings *settings)
{
	for (enum setting key = SETTING_STORAGE_HOST; key <= SETTING_STORAGE_PARAMETERS; key++)
		if (settings->text[key])
			return true;
	return false;
}

bool settings_require_host(const struct settings *settings, const char *path, struct error *error)
{
	return settings->text[SETTING_STORAGE_HOST] ||
	       fail(error, "%s has no StorageHost; name the database's host, or unix:/path", path);
}

void settings_free(struct settings *settings)
{
	for (enum setting key = 0; key < SETTING_COUNT; key++)
		alloc_free_secret(settings->text[key]);
	*settings = (struct settings){0};
}
