#!/bin/bash
# run.sh FILE...: runs test scripts in turn and adds up their results.
set -u
# shellcheck source=tests/lib/mariadb.sh
. "$(dirname "$0")/mariadb.sh"

mkdir -p "$BUILD"
work=$(mktemp -d "$BUILD/run.XXXXXX") || exit
# The first script to call use_recordings starts the server, so a run that needs none pays for none.
export SHARED_DB_DIR=$work/db TEST_COUNTS=$work/counts
trap 'remove_mariadb "$SHARED_DB_DIR"; rm -rf "$work"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

passed=0 failed=0 skipped=0
for file; do
	echo 0 0 0 >"$TEST_COUNTS"
	bash "$file" </dev/null
	code=$?
	read -r p f s <"$TEST_COUNTS"
	if ((f == 0 && (code != 0 || p == 0))); then
		echo "FAIL $file: ended with status $code and no results" >&2
		f=1
	fi
	((passed += p, failed += f, skipped += s))
done

[ "$skipped" = 0 ] || echo "*** $skipped SKIPPED ***"
echo "$passed passed, $failed failed"
((failed == 0 && passed > 0))
