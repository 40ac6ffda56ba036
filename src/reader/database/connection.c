#include "reader/database/connection.h"

#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <netdb.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/scan.h"
#include "base/words.h"

/* In multiples of Timeout: how long a query may be silent, and a full server is tried again. */
enum { QUERY_TIMEOUT_FACTOR = 5, RETRY_TIMEOUT_FACTOR = 2 };
/* The two client libraries spell the name of this error differently. */
enum { NO_SUCH_INDEX = 1176 };
/* MariaDB's 3.4 refuses mysql_old_password with this error, which older headers lack. */
enum { PLUGIN_NOT_ALLOWED = 5010 };
/* From <mysql/client_plugin.h>, which in MariaDB's 3.3 includes a file that is not installed. */
enum { LOGIN_PLUGIN_TYPE = 2, LOGIN_PLUGIN_FAILED = 0 };

const char *db_name(const struct db *db)
{
	const char *const name = db->settings->text[SETTING_STORAGE_LOC];

	return name ? name : "slurm_acct_db";
}

/* Passes on the SSL_ keys of StorageParameters, and says whether there were any. */
static bool set_tls_files(MYSQL *mysql, const char *parameters)
{
	static const struct {
		const char *key;
		enum mysql_option option;
	} files[] = {
		{"SSL_CERT=", MYSQL_OPT_SSL_CERT},     {"SSL_KEY=", MYSQL_OPT_SSL_KEY},
		{"SSL_CA=", MYSQL_OPT_SSL_CA},	       {"SSL_CAPATH=", MYSQL_OPT_SSL_CAPATH},
		{"SSL_CIPHER=", MYSQL_OPT_SSL_CIPHER},
	};
	struct words pairs = {0};
	bool wanted = false;

	words_split(&pairs, parameters ? parameters : "", ",");
	for (size_t i = 0; i < pairs.count; i++) {
		for (size_t j = 0; j < COUNT_OF(files); j++) {
			const char *value = pairs.items[i];
			if (scan_word(&value, files[j].key))
				mysql_options(mysql, files[j].option, value);
		}
		/* A misspelt key must not quietly turn encryption off. */
		wanted |= strncasecmp(pairs.items[i], "SSL", 3) == 0;
	}
	words_free(&pairs);
	return wanted;
}

/*
 * The server names the login method, and the client library loads a plugin of that name, even one
 * that sends the password in clear. Only MariaDB's from 3.3 has an option against that. So jeff
 * loads the safe plugins itself, and gives each connection a plugin directory that cannot exist.
 * That leaves the unsafe plugins that are built in, which each library's section below disables.
 */
static const char *const safe_login_plugins[] = {
	"mysql_native_password",
	"caching_sha2_password",
	"sha256_password",
	"client_ed25519",
	"parsec",
	"auth_gssapi_client",
	"authentication_kerberos_client",
};
#define NO_PLUGIN_DIRECTORY "/dev/null"

/*
 * As it starts, the client library asks the name service for MySQL's default port. jeff always
 * gives the port, and the question adds a thirtieth to a report's time, so the library
 * gets this function in the place of libc's.
 */
struct servent *getservbyname(const char *name, const char *proto)
{
	(void)name;
	(void)proto;
	return NULL;
}

static MYSQL *bare_handle(void)
{
	MYSQL *const mysql = mysql_init(NULL);

	if (!mysql)
		alloc_failed();
	return mysql;
}

static void forbid_loading_plugins(MYSQL *mysql)
{
	/* This fails only for want of memory, and no login may go ahead without it. */
	if (mysql_options(mysql, MYSQL_PLUGIN_DIR, NO_PLUGIN_DIRECTORY) != 0)
		alloc_failed();
}

/* Loads it if need be. Null if the library has no such plugin. */
static void *find_login_plugin(MYSQL *mysql, const char *name)
{
	return mysql_client_find_plugin(mysql, name, LOGIN_PLUGIN_TYPE);
}

#ifdef MARIADB_PACKAGE_VERSION_ID
/* How a login plugin begins in every release of libmariadb.so.3. */
struct login_plugin {
	struct st_mysql_client_plugin header;
	int (*authenticate_user)(void *channel, MYSQL *mysql);
};

static int refuse_login(void *channel, MYSQL *mysql)
{
	(void)channel;
	mysql->net.last_errno = CR_AUTH_PLUGIN_CANNOT_LOAD;
	snprintf(mysql->net.last_error, sizeof mysql->net.last_error,
		 "that method would expose the password");
	return LOGIN_PLUGIN_FAILED;
}

/* Which of these are built in is the packager's choice. No call removes a plugin. */
static void disable_built_in_plugins(void)
{
	static const char *const unsafe[] = {"mysql_clear_password", "dialog",
					     "mysql_old_password"};
	MYSQL *const mysql = bare_handle();

	forbid_loading_plugins(mysql);
	for (size_t i = 0; i < COUNT_OF(unsafe); i++) {
		struct login_plugin *const plugin = find_login_plugin(mysql, unsafe[i]);
		if (plugin)
			plugin->authenticate_user = refuse_login;
	}
	mysql_close(mysql);
}

/* TLS is verified or off, never merely tried. */
static void set_tls_mode(MYSQL *mysql, bool tls)
{
	const my_bool verified = (my_bool)tls;

	mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &verified);
	mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verified);
}
#else
/* mysql_clear_password is off unless this is set when the library starts. No option overrides it.
 */
static void disable_built_in_plugins(void)
{
	unsetenv("LIBMYSQL_ENABLE_CLEARTEXT_PLUGIN");
}

static void set_tls_mode(MYSQL *mysql, bool tls)
{
	const unsigned mode = tls ? SSL_MODE_VERIFY_IDENTITY : SSL_MODE_DISABLED;

	mysql_options(mysql, MYSQL_OPT_SSL_MODE, &mode);
	/* MySQL 8's default login needs the server's key when there is no TLS. */
	mysql_options(mysql, MYSQL_OPT_GET_SERVER_PUBLIC_KEY, &(const bool){true});
}
#endif

/* Plugins belong to the process. This must be its first use of the library. */
static void choose_login_plugins(void)
{
	disable_built_in_plugins();
	MYSQL *const mysql = bare_handle();
	for (size_t i = 0; i < COUNT_OF(safe_login_plugins); i++)
		find_login_plugin(mysql, safe_login_plugins[i]);
	mysql_close(mysql);
}

static unsigned timeout_of(const struct db *db)
{
	return (unsigned)round_up_to(settings_number(db->settings, SETTING_TIMEOUT), 1);
}

static MYSQL *new_handle(const struct db *db)
{
	static pthread_once_t plugins_chosen = PTHREAD_ONCE_INIT;
	const unsigned timeout = timeout_of(db);
	const unsigned query_timeout = timeout * QUERY_TIMEOUT_FACTOR;

	pthread_once(&plugins_chosen, choose_login_plugins);
	MYSQL *const mysql = bare_handle();
	forbid_loading_plugins(mysql);
	mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &timeout);
	mysql_options(mysql, MYSQL_OPT_READ_TIMEOUT, &query_timeout);
	mysql_options(mysql, MYSQL_OPT_WRITE_TIMEOUT, &query_timeout);
	mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &(const unsigned){0});
	mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");
	set_tls_mode(mysql, set_tls_files(mysql, db->settings->text[SETTING_STORAGE_PARAMETERS]));
	return mysql;
}

static bool server_is_full(unsigned code)
{
	return code == ER_CON_COUNT_ERROR || code == ER_TOO_MANY_USER_CONNECTIONS ||
	       code == ER_USER_LIMIT_REACHED;
}

/* Both libraries number their own errors from 2000, and MariaDB's also from 5000. */
static bool is_from_server(unsigned code)
{
	return code / 1000 != 2 && code / 1000 != 5;
}

/* The library's messages follow in brackets; they never hold the password. */
static void explain_refusal(struct db *db, MYSQL *mysql, const char *host, bool timed_out)
{
	/* MariaDB's library pairs its message about a missing plugin with the server's number. */
	const unsigned code = strstr(mysql_error(mysql), NO_PLUGIN_DIRECTORY "/")
				      ? CR_AUTH_PLUGIN_CANNOT_LOAD
				      : mysql_errno(mysql);
	const bool denied =
		code == ER_ACCESS_DENIED_ERROR || code == ER_ACCESS_DENIED_NO_PASSWORD_ERROR;
	const bool unsafe_login = code == CR_AUTH_PLUGIN_CANNOT_LOAD || code == PLUGIN_NOT_ALLOWED;
	const char *problem = "cannot be reached";
	const char *remedy = "check that it is running, and StorageHost and StoragePort";

	if (db->settings->text[SETTING_STORAGE_PASS_SCRIPT] && (denied || unsafe_login)) {
		problem = "wants the password from slurmdbd's StoragePassScript, which jeff does "
			  "not run";
		remedy = "give jeff an account of its own, with the grants that 'jeff --check' "
			 "prints";
	} else if (denied) {
		problem = "refused the login";
		remedy = "check StorageUser and StoragePass (write # as \\#), and whether the "
			 "account requires TLS";
	} else if (code == ER_DBACCESS_DENIED_ERROR) {
		problem = "grants the account nothing in that database";
		remedy = "check StorageLoc, and run 'jeff --check' for the GRANT statements";
	} else if (code == ER_BAD_DB_ERROR) {
		problem = "has no such database";
		remedy = "set StorageLoc as in slurmdbd.conf";
	} else if (server_is_full(code)) {
		problem = "is at its connection limit";
		remedy = "try again in a moment";
	} else if (code == CR_SSL_CONNECTION_ERROR) {
		problem = "gave no verified TLS connection";
		remedy = "check StorageParameters, and that the certificate names this host";
	} else if (unsafe_login) {
		problem = "wants a kind of login that jeff does not allow or cannot load";
		remedy = "give the account an ordinary password";
	} else if (is_from_server(code)) {
		problem = "refused the login";
		remedy = "have its administrator check the account and the hosts that may use it";
	} else if (timed_out) {
		problem = "did not answer within Timeout";
	}
	error_set(&db->error, STATUS_FAILED, "the database server at %s %s; %s (%s)", host, problem,
		  remedy, mysql_error(mysql));
	db->error.unreachable = true;
}

/* The library's error number, or 0. */
static unsigned try_host(struct db *db, const char *host)
{
	char *const *const text = db->settings->text;
	const char *const socket = starts_with(host, "unix:") ? host + strlen("unix:") : NULL;
	const unsigned port = (unsigned)settings_number(db->settings, SETTING_STORAGE_PORT);
	const double started = clock_steady();
	MYSQL *const mysql = new_handle(db);

	if (mysql_real_connect(mysql, socket ? "localhost" : host, text[SETTING_STORAGE_USER],
			       text[SETTING_STORAGE_PASS], db_name(db), socket ? 0 : port, socket,
			       0)) {
		/* The library keeps a copy in order to reconnect, which jeff does not ask of it. */
		if (mysql->passwd)
			explicit_bzero(mysql->passwd, strlen(mysql->passwd));
		db->handle = mysql;
		db->host = host;
		return 0;
	}
	const unsigned code = mysql_errno(mysql);
	explain_refusal(db, mysql, host, clock_steady() - started > timeout_of(db) * 0.9);
	mysql_close(mysql);
	return code ? code : CR_UNKNOWN_ERROR;
}

static bool connect_to(struct db *db, const char *host)
{
	const double deadline = clock_steady() + timeout_of(db) * RETRY_TIMEOUT_FACTOR;
	/* Differs between processes, so that they do not all retry at the same moment. */
	double pause = 0.01 + (getpid() % 16) * 0.001;

	while (server_is_full(try_host(db, host)) && clock_steady() + pause < deadline) {
		clock_sleep(pause);
		pause *= pause < 0.1 ? 2 : 1;
	}
	return db->handle != NULL;
}

static bool connect_to_either(struct db *db)
{
	const char *const backup = db->settings->text[SETTING_STORAGE_BACKUP_HOST];

	/* One listing must not mix the pages of two servers. */
	if (db->host)
		return connect_to(db, db->host);
	if (connect_to(db, db->settings->text[SETTING_STORAGE_HOST]) || !backup)
		return db->handle != NULL;
	const struct error first = db->error;
	if (connect_to(db, backup))
		return true;
	error_set(&db->error, STATUS_FAILED, "%s; and as for the backup, %s", first.text,
		  db->error.text);
	db->error.unreachable = true;
	return false;
}

static bool explain_failed_query(struct db *db, MYSQL *mysql)
{
	const unsigned code = mysql_errno(mysql);
	const char *const reason = mysql_error(mysql);

	if (code == ER_TABLEACCESS_DENIED_ERROR || code == ER_COLUMNACCESS_DENIED_ERROR) {
		db->failure = DB_NOT_GRANTED;
		return fail(
			&db->error,
			"the database account lacks a grant, as it may after a Slurm upgrade; run "
			"'jeff --check' again and apply its GRANT statements (%s)",
			reason);
	}
	if (code == ER_BAD_FIELD_ERROR || code == ER_NO_SUCH_TABLE || code == NO_SUCH_INDEX) {
		db->failure = code == ER_BAD_FIELD_ERROR ? DB_NO_SUCH_COLUMN : DB_OTHER_FAILURE;
		return fail(
			&db->error,
			"'%s' is not a slurmdbd database of Slurm 20.11 or later; check StorageLoc "
			"and run 'jeff --check' (%s)",
			db_name(db), reason);
	}
	error_set(&db->error, STATUS_FAILED, "the database server at %s %s (%s)", db->host,
		  is_from_server(code)
			  ? "could not run a query; try again, or tell its administrator"
			  : "failed or fell silent during a query; try again, or raise Timeout",
		  reason);
	db->error.unreachable = !is_from_server(code) || code == ER_SERVER_SHUTDOWN;
	return false;
}

static bool find_column(MYSQL_RES *result, const char *name_start, unsigned *place)
{
	for (const MYSQL_FIELD *field; (field = mysql_fetch_field(result)); ++*place)
		if (starts_with(field->name, name_start))
			return true;
	return false;
}

static bool send_query(struct db *db)
{
	const size_t length = db->sql.length;

	db->sql.length = 0;
	db->failure = DB_OTHER_FAILURE;
	if (!db->handle && !connect_to_either(db))
		return false;
	if (mysql_send_query(db->handle, db->sql.bytes, length) != 0)
		return explain_failed_query(db, db->handle);
	errand_run(db->meanwhile);
	db->meanwhile.run = NULL;
	return true;
}

static bool read_rows(struct db *db, MYSQL *mysql, const char *name_start, db_row_reader *reader,
		      void *context)
{
	MYSQL_RES *const result =
		mysql_read_query_result(mysql) == 0 ? mysql_use_result(mysql) : NULL;

	if (!result)
		return explain_failed_query(db, mysql);
	unsigned first = 0;
	const bool found = find_column(result, name_start, &first);

	for (MYSQL_ROW row; found && (row = mysql_fetch_row(result));)
		reader(context, (const char *const *)row + first);
	/* A lost connection looks like the end of the rows. */
	const bool whole = mysql_errno(mysql) == 0 || explain_failed_query(db, mysql);
	mysql_free_result(result);
	return whole;
}

bool db_query_column(struct db *db, const char *name_start, db_row_reader *reader, void *context)
{
	return send_query(db) && read_rows(db, db->handle, name_start, reader, context);
}

static void close_handle(void **handle)
{
	if (*handle)
		mysql_close(*handle);
	*handle = NULL;
}

/* A full server is not tried again: its last connections are better spent on other people. */
static bool send_second(struct db *db, const char *sql)
{
	if (!db->second_handle && !db->second_refused) {
		struct db second = {.settings = db->settings};

		try_host(&second, db->host);
		db->second_handle = second.handle;
	}
	db->second_refused =
		!db->second_handle || mysql_send_query(db->second_handle, sql, strlen(sql)) != 0;
	if (db->second_refused)
		close_handle(&db->second_handle);
	return !db->second_refused;
}

bool db_query_pair(struct db *db, const char *second, db_row_reader *reader, void *context)
{
	if (!*second)
		return db_query(db, reader, context);
	if (!send_query(db))
		return false;
	const bool sent = send_second(db, second);

	if (!read_rows(db, db->handle, "", reader, context)) {
		close_handle(&db->second_handle);
		return false;
	}
	if (sent)
		return read_rows(db, db->second_handle, "", reader, context);
	buffer_add(&db->sql, second);
	return db_query(db, reader, context);
}

void db_disconnect(struct db *db)
{
	close_handle(&db->handle);
	close_handle(&db->second_handle);
}

bool db_is_encrypted(const struct db *db)
{
	return db->handle && mysql_get_ssl_cipher(db->handle);
}

void db_thread_begin(void)
{
	mysql_thread_init();
}

void db_thread_end(void)
{
	mysql_thread_end();
}

void db_free(struct db *db)
{
	db_disconnect(db);
	buffer_free(&db->sql);
}
