#!/bin/bash
# fuzz.sh NAME SECONDS: runs one fuzzer at idle priority for that much CPU time, and says how much work it got done.
set -eu
# shellcheck source=tests/fuzz/inputs.sh
. "$(dirname "$0")/inputs.sh"

name=$1 dir=$BUILD/runs/$1 status=0
write_inputs "$name" "$dir/corpus"
TIMEFORMAT='%0U %0S'
{
	time FUZZ_SECONDS=$2 UBSAN_OPTIONS=print_stacktrace=1 chrt --idle 0 "$BUILD/harness/$name" -timeout=0 -max_len=4096 \
		-dict="$FUZZ/dictionary" -print_final_stats=1 -report_slow_units=600 -artifact_prefix="$dir/" "$dir/corpus" >"$dir/log" 2>&1 || status=$?
} 2>"$dir/time"
read -r user system <"$dir/time"
echo "$name: $(awk '/number_of_executed_units/ { print $2 }' "$dir/log") executions in $((user + system)) CPU seconds"
if [ "$status" != 0 ]; then
	grep -E -m 12 'runtime error|ERROR|not true that|^That output|^ +#[0-9]+ .*/src/|Test unit written' "$dir/log"
	echo "The rest is in $dir/log. Fix the fault, and keep the input as tests/fuzz/finds/$name-WHAT."
fi >&2
exit "$status"
