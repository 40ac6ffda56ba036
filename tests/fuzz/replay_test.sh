#!/bin/bash
# Every seed, and every input that once broke jeff, passes through its harness.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"
# shellcheck source=tests/fuzz/inputs.sh
. "$ROOT/tests/fuzz/inputs.sh"

for name in ${FUZZERS:?run this with make run-replay}; do
	write_inputs "$name" "$scratch/$name"
	run "$BUILD/harness/$name" "$scratch/$name"/*
	# The harness names each input before it tries it.
	err=$(awk -v dir="$scratch" 'index($0, dir) == 1 { text = "" } { text = text $0 "\n" } END { print text }' <<<"$err")
	assert_status "the inputs of $name" 0
done
