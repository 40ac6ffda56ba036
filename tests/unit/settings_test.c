#include "support.h"

#include "config/settings.h"

static struct settings settings;
static struct error error;

static bool read_text(const char *text, enum settings_file file)
{
	settings_free(&settings);
	return settings_read(&settings, descriptor_holding(text, strlen(text)), "file", file,
			     &error);
}

static bool read_without_include(const char *text)
{
	settings_free(&settings);
	return settings_read_without_include(&settings, descriptor_holding(text, strlen(text)),
					     "file", &error);
}

static void test_numbers(void **state)
{
	static const struct {
		const char *text;
		enum setting key;
		amount expected;
	} cases[] = {
		{"", SETTING_TIMEOUT, 2},
		{"", SETTING_STORAGE_PORT, 3306},
		{"", SETTING_PRIVATE_DATA, 0},
		{"", SETTING_MAX_QUERY_TIME_RANGE, UNLIMITED},
		{"", SETTING_DIGEST_ABOVE, 100},
		{"DigestAbove=2.5", SETTING_DIGEST_ABOVE, 2.5},
		{"Timeout=3600", SETTING_TIMEOUT, HOUR},
		{"StoragePort=65535", SETTING_STORAGE_PORT, 65535},
		{"PrivateData=JOBS", SETTING_PRIVATE_DATA, 1},
		{"PrivateData=usage,job,users", SETTING_PRIVATE_DATA, 1},
		{"PrivateData=all", SETTING_PRIVATE_DATA, 1},
		{"PrivateData=none,jobs", SETTING_PRIVATE_DATA, 1},
		{"PrivateData=accounts,events,reservations", SETTING_PRIVATE_DATA, 0},
		{"PrivateData=jobs PrivateData=none", SETTING_PRIVATE_DATA, 0},
		{"DisableCoordDBD=Yes", SETTING_DISABLE_COORD, 1},
		{"DisableCoordDBD=no", SETTING_DISABLE_COORD, 0},
		{"MaxQueryTimeRange=31-00:00:00", SETTING_MAX_QUERY_TIME_RANGE, 31 * DAY},
		{"MaxQueryTimeRange=90", SETTING_MAX_QUERY_TIME_RANGE, 90 * MINUTE},
		{"MaxQueryTimeRange=INFINITE", SETTING_MAX_QUERY_TIME_RANGE, UNLIMITED},
	};

	(void)state;
	FOR_EACH(row, cases) {
		assert_for(row->text, read_text(row->text, FILE_OF_JEFF));
		assert_amount_for(row->text, settings_number(&settings, row->key), row->expected);
	}
}

static void test_bad_values_name_their_key(void **state)
{
	static const char *const texts[] = {"Sendmail=sendmail",
					    "MailFrom=-oQ/tmp",
					    "MailFrom=a@b,c@d",
					    "MailFrom=\"a@b Bcc: c@d\"",
					    "MailFrom=\"A\vBcc: <a@b>\"",
					    "MailFrom=\"A <a@b> x\"",
					    "MailFrom=\"c@d, A <a@b>\"",
					    "MailFrom=a@",
					    "MailFrom=|cat",
					    "MailDomain=a@b",
					    "MailDomain=\"a b\"",
					    "MailDomain=a,b",
					    "MailDomain=.",
					    "DigestAbove=-1",
					    "DigestAbove=many",
					    "Timeout=0",
					    "Timeout=3601",
					    "Timeout=nan",
					    "StoragePort=65536",
					    "StoragePort=1.5",
					    "PrivateData=",
					    "PrivateData=yes",
					    "PrivateData=jobs,x",
					    "PrivateData=,",
					    "PrivateData=jobss",
					    "DisableCoordDBD=perhaps",
					    "MaxQueryTimeRange=long"};

	(void)state;
	FOR_EACH(text, texts) {
		assert_for(*text, !read_text(*text, FILE_OF_JEFF));
		assert_contains(error.text, " must be ");
		assert_memory_equal(error.text + strlen("file, line 1: "), *text,
				    strcspn(*text, "="));
	}
}

static void test_mail_keys(void **state)
{
	static const char *const texts[] = {"Sendmail=/usr/bin/msmtp",
					    "MailFrom=slurm",
					    "MailFrom=\"HPC, help <o'neil@example.org>\"",
					    "MailFrom=no-reply+hpc@a-b.example.org",
					    "MailFrom=\"HPC f\xc3\xbcr alle <hpc@example.org>\"",
					    "MailDomain=example.org",
					    "MailDomain=@example.org",
					    "MailFrom="};

	(void)state;
	FOR_EACH(text, texts)
		assert_for(*text, read_text(*text, FILE_OF_JEFF));
	/* A carriage return ends the line, so it cannot start a header. */
	assert_false(read_text("MailFrom=\"a@b\rBcc: c@d\"", FILE_OF_JEFF));
}

static void test_each_file_has_its_keys(void **state)
{
	const char *const text = "ClusterName=A Timeout=9 StorageHost=db SlurmUser=s LogFile=/x";

	(void)state;
	assert_false(read_text(text, FILE_OF_JEFF));
	assert_false(read_without_include(text));

	assert_true(read_text(text, FILE_SLURMDBD_CONF));
	assert_true(settings_name_database(&settings));
	assert_null(settings.text[SETTING_CLUSTER_NAME]);
	assert_null(settings.text[SETTING_TIMEOUT]);
}

static void test_privileged_file_includes_nothing(void **state)
{
	(void)state;
	assert_true(read_text("Include /dev/null", FILE_OF_JEFF));
	assert_true(read_without_include("StorageHost=db"));
	assert_false(read_without_include("Include /dev/null"));
	assert_contains(error.text, "file, line 1: Include is not allowed");
}

static void test_defaults_give_way_to_the_file(void **state)
{
	(void)state;
	assert_true(
		read_text("Timeout=7 PrivateData=none StorageHost=x StorageHost=", FILE_OF_JEFF));
	assert_false(settings_require_host(&settings, "file", &error));
	settings_suggest_timeout(&settings, 3);
	settings_set_default(&settings, SETTING_PRIVATE_DATA, "jobs");
	assert_amount(settings_number(&settings, SETTING_TIMEOUT), 7);
	assert_amount(settings_number(&settings, SETTING_PRIVATE_DATA), 0);

	settings_free(&settings);
	settings_suggest_timeout(&settings, UINT32_MAX);
	assert_amount(settings_number(&settings, SETTING_TIMEOUT), MINUTE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_numbers),
		cmocka_unit_test(test_bad_values_name_their_key),
		cmocka_unit_test(test_mail_keys),
		cmocka_unit_test(test_each_file_has_its_keys),
		cmocka_unit_test(test_privileged_file_includes_nothing),
		cmocka_unit_test(test_defaults_give_way_to_the_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
