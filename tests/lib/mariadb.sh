# shellcheck shell=bash
# Sourced: a private MariaDB, or MySQL 8 when MYSQLD names its mysqld. Only use_recordings needs check.sh.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$(realpath -m "${BUILD:-$ROOT/build}")
RECORDINGS=$ROOT/tests/recordings
RELEASES=(20.11 22.05 23.11 24.11-cgroup 25.05.3 26.05)
DB_USER=jeff
DB_PASSWORD=select-only-7f3a

# sql [CLIENT_OPTION]... [DATABASE]: as the administrator of the server last started; statements come by -e or on standard input.
sql() {
	mariadb --no-defaults --protocol=socket --socket="$DB_SOCKET" --user=root --password= \
		--default-character-set=utf8mb4 --batch --skip-column-names "$@"
}

# A pid file can outlive its server, and the number may then be another program's.
mariadb_running() {
	local dir
	dir=$(realpath -m "$1")
	[ -s "$dir/pid" ] && grep -qszxF -- "--datadir=$dir/data" "/proc/$(<"$dir/pid")/cmdline"
}

# The administrator has no password, so only the owner may enter the socket's directory. That directory is elsewhere when
# the path would be too long for a socket or would need quoting in a configuration file.
make_socket_dir() {
	if [ -n "${DB_SOCKET_DIR:-}" ]; then
		ln -s "$DB_SOCKET_DIR" "$1/run"
	elif [[ $1 =~ ^[A-Za-z0-9/._-]{1,90}$ ]]; then
		mkdir -m 700 "$1/run"
	else
		ln -s "$(mktemp -d /tmp/jeff-db.XXXXXX)" "$1/run"
	fi
}

remove_socket_dir() {
	[ ! -d "$1/run" ] || { rm -f "$1"/run/socket{,.lock}; rmdir "$(realpath "$1/run")"; }
	rm -f "$1/run"
}

# install_data DIR SERVER_OPTION...
install_data() {
	rm -rf "$1/new"
	if [ -n "${MYSQLD:-}" ]; then
		"$MYSQLD" --no-defaults --initialize-insecure --datadir="$1/new" "${@:2}"
	else
		# The installer splits paths at spaces, and this one has none.
		mkdir "$1/new" && ln -s "$1/new" "$1/run/new" &&
			mariadb-install-db --no-defaults --datadir="$(realpath "$1/run")/new" --skip-test-db --skip-name-resolve \
				--auth-root-authentication-method=normal "${@:2}"
	fi && mv "$1/new" "$1/data"
	rm -f "$1/run/new"
	[ -d "$1/data" ]
}

add_db_accounts() {
	sql -e "drop user if exists root@'127.0.0.1', root@'::1';
		create user if not exists $DB_USER@localhost identified by '$DB_PASSWORD', $DB_USER@'127.0.0.1' identified by '$DB_PASSWORD'"
}

# start_mariadb DIR [SERVER_OPTION]...: sets DB_DIR, DB_SOCKET and DB_PID. It keeps the data that DIR has, joins a server that
# already runs there, and leaves the server running after the script. --port=N opens TCP, on loopback.
start_mariadb() {
	mkdir -p "$1" && DB_DIR=$(realpath "$1") || return
	shift
	if mariadb_running "$DB_DIR"; then
		DB_SOCKET=$(realpath "$DB_DIR/run")/socket DB_PID=$(<"$DB_DIR/pid")
		return
	fi
	remove_socket_dir "$DB_DIR"
	make_socket_dir "$DB_DIR" || return
	DB_SOCKET=$(realpath "$DB_DIR/run")/socket

	# The data is disposable, so nothing waits for the disk.
	local options=(--innodb-log-file-size=16M --innodb-buffer-pool-size=64M --innodb-flush-log-at-trx-commit=0
		--innodb-flush-method=nosync --innodb-doublewrite=0 --innodb-file-per-table=0 --innodb-use-native-aio=0)
	local network=(--skip-networking) deadline=$((SECONDS + 120))
	if [ -n "${MYSQLD:-}" ]; then options+=(--mysqlx=0 --skip-log-bin); else options+=(--debug-no-sync); fi
	[ "$EUID" != 0 ] || options+=(--user=root)
	[[ " $*" != *" --port="* ]] || network=(--bind-address=127.0.0.1)

	# Servers that share a directory for temporary files delete each other's.
	if [ -d "$DB_DIR/data" ] || TMPDIR=${DB_SOCKET%/*} install_data "$DB_DIR" "${options[@]}" >"$DB_DIR/log" 2>&1; then
		PATH=$PATH:/usr/sbin:/usr/libexec setsid "${MYSQLD:-mariadbd}" --no-defaults --datadir="$DB_DIR/data" \
			--tmpdir="$DB_DIR" --pid-file="$DB_DIR/pid" --socket="$DB_SOCKET" --skip-name-resolve \
			"${options[@]}" "${network[@]}" "$@" </dev/null >"$DB_DIR/log" 2>&1 &
		DB_PID=$!
		disown
		while kill -0 "$DB_PID" 2>/dev/null && ((SECONDS < deadline)); do
			[ -S "$DB_SOCKET" ] && add_db_accounts 2>>"$DB_DIR/log" && return
			sleep 0.02
		done
	fi
	echo "The database server in $DB_DIR did not start:" >&2
	tail -n 15 "$DB_DIR/log" >&2
	stop_mariadb
	return 1
}

# start_mariadb_tcp DIR [SERVER_OPTION]...: the same on a free loopback port, DB_PORT.
start_mariadb_tcp() {
	# Only binding proves a port free. These lie below the range that the kernel hands to clients.
	for _ in 1 2 3 4 5; do
		DB_PORT=$((20000 + RANDOM % 10000))
		start_mariadb "$@" --port="$DB_PORT" && return
		grep -q 'Address already in use' "$DB_DIR/log" || break
	done
	return 1
}

# stop_mariadb [DIR]
stop_mariadb() {
	local dir=${1:-$DB_DIR} pid deadline=$((SECONDS + 120))
	if mariadb_running "$dir"; then
		pid=$(<"$dir/pid")
		# A test may have frozen the server to make it silent.
		kill -CONT "$pid" && kill "$pid"
		# Unlike kill -0, this does not wait for a zombie that nobody reaps.
		while grep -qs . "/proc/$pid/cmdline"; do
			((SECONDS < deadline)) || kill -KILL "$pid"
			sleep 0.02
		done
	fi
	remove_socket_dir "$dir"
}

remove_mariadb() { stop_mariadb "$1"; rm -rf "$1"; }

# recording_db RELEASE: the default database for it, such as slurm_24_11_cgroup.
recording_db() { echo "slurm_${1//[.-]/_}"; }

# load_dump FILE DATABASE: replaces the database.
load_dump() {
	local filter=''
	[ -f "$1" ] || { echo "There is no $1" >&2; return 1; }
	# MySQL takes a default for TEXT and BLOB only as an expression.
	[ -z "${MYSQLD:-}" ] || filter="/^  .[a-z_0-9]+. [a-z]*(text|blob) /s/ DEFAULT ''/ DEFAULT ('')/"
	sql -e "drop database if exists \`$2\`; create database \`$2\`" && sed -E "$filter" "$1" | sql "$2"
}

# load_recording RELEASE [DATABASE]
load_recording() { load_dump "$RECORDINGS/$1/slurm_acct_db.sql" "${2:-$(recording_db "$1")}"; }

# use_recordings: a server with every recording in its default database. Under run.sh the scripts share it, so one that
# changes rows loads a copy of its own.
use_recordings() {
	local dir=${SHARED_DB_DIR:-} release
	if [ -z "$dir" ]; then
		mkdir -p "$BUILD" && dir=$(mktemp -d "$BUILD/db.XXXXXX") || exit
		at_exit remove_mariadb "$dir"
	fi
	start_mariadb "$dir" || exit
	[ ! -e "$dir/loaded" ] || return 0
	for release in "${RELEASES[@]}"; do load_recording "$release" || exit; done
	: >"$dir/loaded"
}

# write_config FILE DATABASE [Key=Value]...: for an account that may only SELECT. A given key replaces the default one.
write_config() {
	local file=$1 database=$2 line key given
	shift 2
	given=$(printf '\n%s' "$@")
	sql -e "grant select on \`$database\`.* to $DB_USER@localhost, $DB_USER@'127.0.0.1'" || return
	for line in "StorageHost=unix:$DB_SOCKET" "StorageLoc=$database" "StorageUser=$DB_USER" "StoragePass=$DB_PASSWORD"; do
		key=${line%%=*}
		[[ ${given,,} == *$'\n'"${key,,}="* ]] || echo "$line"
	done >"$file"
	[ $# = 0 ] || printf '%s\n' "$@" >>"$file"
}

handler_reads() { sql -e "show global status like 'Handler_read_$1'" | awk '{ sum += $2 } END { print sum }'; }

# server_reads KIND ARGUMENT...: the rows and index entries that a run of jeff makes an otherwise idle server read.
# KIND is % for all of them, or key for those that are looked up one by one.
server_reads() {
	local before
	before=$(handler_reads "$1")
	"$JEFF" -P "${@:2}" >/dev/null 2>&1 && echo $(($(handler_reads "$1") - before))
}
