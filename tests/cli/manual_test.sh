#!/bin/bash
# The manual says what the program does: its examples are run, and its lists are whole.
# shellcheck source=tests/lib/check.sh
. "$(dirname "$0")/../lib/check.sh"

export PATH=${JEFF%/*}:$PATH
mkdir "$scratch/build" && ln -s "$JEFF" "$scratch/build/jeff" || exit
demo() { BUILD=$scratch/build "$ROOT/tests/demo/demo.sh" "$@"; }
at_exit demo stop
run demo
assert_status 'the demo runs' 0
assert_matches 'and shows advice, a patch, an array, a paste, a ranking and a digest' "$out" \
	'Based on: .*line 4 fixes.*\+#SBATCH.*--array=7,19,33 .*Next time: --mem=32G.*idle-gpus.*went to waste, up from.*train: '
assert_at_most 'in two screens' "$(grep -n 'make demo-stop' <<<"$out" | cut -d: -f1)" 100
assert_contains 'and says how to stop it' "$out" 'make demo-stop'
eval "$(grep '^    cd ' <<<"$out")"
while read -r command; do
	run bash -c "$command"
	assert_status "the demo's $command" 0
done < <(grep '^    jeff' <<<"$out")

# A transcript is lines of "$ jeff ...", each followed by what it prints.
check_transcript() {
	local command
	without_jeff assert_matches "$1 has examples" "$2" '^\$ jeff'
	assert_equal "the examples of $1" "$(grep '^\$ ' <<<"$2" | while read -r command; do
		echo "$command" && bash -c "${command#\$ }"
	done)" "$2"
}

page=$(sed 's/\\-/-/g; s/\\(aq/'\''/g' "$ROOT/man/jeff.1")
check_transcript README.md "$(awk '/^```/ { inside = /console/; next } inside' "$ROOT/README.md")"
check_transcript jeff.1 "$(awk '/^\.E[XE]/ { inside = /X/; next } inside' <<<"$page")"

version=$(jeff --version | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | head -n 1)
for file in "$ROOT"/man/*; do
	assert_contains "${file##*/} is of this version" "$(head -n 1 "$file")" "\"jeff $version\""
done
assert_contains 'and so is the changelog' "$(grep '^## ' "$ROOT/CHANGELOG.md")" "## $version ("

# A loop over an empty list would check nothing.
options=$(jeff --help | grep -oE -e '--[a-z-]+' | sort -u)
columns=$(jeff --helpformat | awk 'NR > 1 && $3 ~ /^[-jsngk]+$/ { print $1 }')
codes=$(grep -oP '^\tFINDING\(\w+, "\K[a-z-]+' "$ROOT/include/config/finding_table.h")
given "$options" assert_equal '--help fits a terminal' "$(jeff --help | awk 'length > 80')" ''
assert_at_least 'options found in --help' "$(wc -w <<<"$options")" 30
assert_at_least 'columns found in --helpformat' "$(wc -w <<<"$columns")" 45
without_jeff assert_at_least 'findings found in the source' "$(wc -w <<<"$codes")" 20

for option in $options; do
	assert_contains "jeff.1 has $option" "$(grep '^\.B' <<<"$page")" "$option"
done
for column in $columns; do
	assert_contains "jeff.1 has $column" "$page" $'\n'".B $column"$'\n'
done
for code in $codes; do
	without_jeff assert_contains "jeff.1 has $code" "$page" $'\n'".B $code"$'\n'
	without_jeff assert_contains "findings.md has $code" "$(<"$ROOT/docs/findings.md")" "### \`$code\`"
done
while read -r link; do
	without_jeff assert_equal "README.md links to $link" "$([ -e "$ROOT/$link" ] && echo there)" there
done < <(grep -oP '\]\(\K[^)]+' "$ROOT/README.md")
