#!/bin/bash
# sacct lists runs by submit time, so in a long text a job's next run comes after more jobs than jeff holds.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"

# A job is submitted each second, and one in ten fails. Jobs 1 to 3 end after 40,000 of them, and their ids come again.
awk 'function run(id, submit, end, state) { printf "%d|%d|%d|%d|%s\n", id, 1700000000 + submit, 1700000000 + submit, 1700000000 + end, state }
	BEGIN {
		print "JobID|Submit|Start|End|State"
		run(1, 0, 40000, "FAILED"); run(2, 0, 40000, "REQUEUED"); run(3, 0, 30000, "FAILED")
		for (i = 10; i < 60000; i++) {
			run(i, i, i + 100, i % 10 ? "COMPLETED" : "FAILED")
			if (i == 40010)
				for (id = 1; id <= 3; id++)
					run(id, i, i + 100, "COMPLETED")
		}
	}' >"$scratch/text"

run "$JEFF" --from-sacct "$scratch/text" -nP -o JobID,State,Findings
assert_status 'a long text' 0
assert_equal 'a job that RequeueExit restarted comes once' "$(grep '^1|' <<<"$out")" '1|COMPLETED|requeued,no-usage'
assert_equal 'as does one that Slurm requeued' "$(grep '^2|' <<<"$out")" '2|COMPLETED|requeued,no-usage'
assert_equal 'an id that comes hours after its end is another job' "$(grep -c '^3|COMPLETED|no-usage$' <<<"$out")" 1
assert_equal 'and each other job comes once' "$(cut -d'|' -f1 <<<"$out" | awk '$1 >= 10' | sort -n | cksum)" "$(seq 10 59999 | cksum)"
