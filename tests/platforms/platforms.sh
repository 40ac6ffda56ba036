#!/bin/bash
# Builds jeff with other compilers and libraries, and runs the database tests on MySQL 8.
# What the system does not package comes from conda-forge, through micromamba.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"

PLATFORMS=$BUILD/platforms
DATABASE_TESTS=(connection configuration figures seff shapes faults past_runs many_runs)
unset MAKEFLAGS MAKELEVEL MFLAGS JEFF
cd "$ROOT" || exit

# fetch NAME PACKAGE...
fetch() {
	local prefix=$PLATFORMS/$1
	[ ! -e "$prefix/fetched" ] || return 0
	command -v micromamba >/dev/null || die "install micromamba, which fetches ${*:2}"
	echo "Fetching ${*:2} into $prefix"
	rm -rf "$prefix"
	micromamba create -q -y -p "$prefix" -c conda-forge "${@:2}" >"$scratch/fetch" 2>&1 || die "$(<"$scratch/fetch")"
	: >"$prefix/fetched"
}

# build NAME [MAKE_ARGUMENT]...: with no warning.
build() {
	echo "Building with $1"
	run "${make:-make}" -s -k -j"$(nproc)" all BUILD="$PLATFORMS/with-$1" CFLAGS='-O2 -Werror' "${@:2}"
	assert_equal "the build with $1" "$status$err" 0
}

# database_tests NAME: of that build, on the server that MYSQLD names, else on MariaDB.
database_tests() {
	local tests=("${DATABASE_TESTS[@]/#/tests/cli/}")
	echo "Testing the build with $1 on ${MYSQLD:-MariaDB}"
	BUILD=$PLATFORMS/with-$1 tests/lib/run.sh "${tests[@]/%/_test.sh}"
	assert_equal "the database tests of the build with $1 on ${MYSQLD:-MariaDB}" $? 0
}

fetch mysql mysql-server=8 mysql-devel=8
fetch rhel8 gcc_linux-64=8 sysroot_linux-64=2.28 make=4.2 json-c=0.13 zlib
mysql=$PLATFORMS/mysql rhel8=$PLATFORMS/rhel8

build clang CC=clang

# RHEL 8's compiler, glibc, make and json-c. The client library is borrowed from this system, whose glibc is newer.
mkdir -p "$rhel8/client"
ln -sf "$(pkg-config --variable=libdir libmariadb)/libmariadb.so" "$rhel8/client"
PKG_CONFIG_PATH=$rhel8/lib/pkgconfig make=$rhel8/bin/make build gcc8 CC="$rhel8/bin/x86_64-conda-linux-gnu-gcc" \
	PACKAGE_LIBS="-L$rhel8/client -L$rhel8/lib -lmariadb -lz -ljson-c" LDFLAGS=-Wl,--allow-shlib-undefined

PKG_CONFIG_PATH=$mysql/lib/pkgconfig build oracle MYSQL_PACKAGE=mysqlclient LDFLAGS="-Wl,-rpath,$mysql/lib"
assert_contains "that build's library" "$(ldd "$PLATFORMS/with-oracle/jeff")" "$mysql/lib/libmysqlclient"

database_tests oracle
MYSQLD=$mysql/bin/mysqld database_tests oracle
MYSQLD=$mysql/bin/mysqld database_tests clang
