#!/bin/bash
# An option takes effect or is refused, and a list keeps the commas inside its brackets.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"
# shellcheck source=tests/lib/invented.sh
. "$(dirname "$0")/../lib/invented.sh"

invent 11 'node=n[01,03]' 'name=run[1,2]'
invent 12 node=n02 name=run1
printf '#!/bin/sh\n' >"$scratch/job.sh"

refused() {
	run invented "${@:2}"
	assert_matches "${*:2} is refused" "$status $err" "^1 jeff: .*$1"
}

for view in --table --steps --per-node --by=user --history --advise "--patch=$scratch/job.sh" --seff --csv --check; do
	for option in --slack=10 --slack=0 --node-memory=64G; do refused 'has no summary for' "$view" "$option" 11; done
	[ "$view" = --seff ] || refused "seff's lines" "$view" --debug 11
done
refused 'has no summary for' --slack=10 11.batch
refused 'no rows' --slack=10 --sort=Elapsed
refused "seff's lines" --explain --debug 11
run "$JEFF" --csv --delimiter=';' 11
assert_matches '--csv has its own delimiter' "$status $err" '^1 jeff: --csv has no use for --delimiter'

for option in --slack=0 --node-memory=64G; do
	assert_matches "$option alone asks for a summary" "$(invented "$option" 11 12)" '^Jobs: 2 '
done
assert_matches 'the report takes --debug' "$(invented --debug 11)" '^Slurm data: '

assert_equal '--where' "$(invented -Pn -o JobID --where 'NodeList=n[01,03],Elapsed>1')" 11
assert_equal '--where, negated' "$(invented -Pn -o JobID --where 'Elapsed>1,NodeList!=n[01,03]')" 12
assert_equal '--name' "$(invented -Pn -o JobID --name 'other,run[1,2]')" $'11\n12'
assert_equal '--nodelist' "$(invented -Pn -o JobID --nodelist 'x,n[03,04]')" 11
