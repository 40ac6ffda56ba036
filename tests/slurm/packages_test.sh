#!/bin/bash
# Each way of installing gives a jeff that works without the checkout.
"$(dirname "$0")/../lib/packages.sh" deb rpm git || exit
# shellcheck source=tests/lib/slurm.sh
. "$(dirname "$0")/../lib/slurm.sh"
enter_lab "$@"
# shellcheck source=tests/lib/site.sh
. "$ROOT/tests/lib/site.sh"
# Its builds must not starve the clusters that run beside it.
renice -n 0 -p $$ >/dev/null
without_controller
start_database ''
load_recording 22.05 slurm_acct_db || exit
write_config "$scratch/jeff.conf" slurm_acct_db
expected=$(grep -m1 -A3 -x 'Job ID: 1003' "$RECORDINGS/22.05/seff.txt") || die "seff.txt has no job 1003"

# works DESCRIPTION PROGRAM
works() {
	run as user1 "$2" 1003
	assert_equal "$1" "$status$err $(head -n 4 <<<"$out")" "0 $expected"
}

leftovers() { find "$LAB/upper/usr" \( -name '*jeff*' -o -name 'seff*' \) ! -type c; }

# seffs: each seff in /usr/bin, with what it links to or holds.
seffs() {
	local file
	for file in /usr/bin/seff*; do
		if [ -L "$file" ]; then echo "${file##*/}->$(readlink "$file")"; elif [ -e "$file" ]; then echo "${file##*/}=$(<"$file")"; fi
	done | xargs
}

# replaces_seff MANAGER: it takes 'install FILE_STEM', 'remove NAME', and 'build NAME VERSION FILE_STEM' for the tree $scratch/NAME.
replaces_seff() {
	local manager=$1 version
	for version in 1 2; do
		echo "slurm$version" | install -D /dev/stdin "$scratch/contribs/usr/bin/seff"
		"$manager" build contribs "$version" "contribs$version" &>>"$LAB/log/packages"
	done
	# Like release 0.1.0, this has the program and does nothing about seff.
	echo old | install -D /dev/stdin "$scratch/jeff/usr/bin/jeff"
	"$manager" build jeff 0.0.1 old &>>"$LAB/log/packages"

	step() { run "$manager" "$2" "$3" && without_jeff assert_equal "$manager: $1" "$status $(seffs)" "0 $4"; }
	step "jeff takes seff's name" install jeff 'seff->jeff'
	step 'and leaves no link' remove jeff ''
	step "with Slurm's seff" install contribs1 seff=slurm1
	step 'jeff sets it aside' install jeff 'seff->jeff seff.distrib=slurm1'
	assert_contains "$manager: and answers as seff" "$(seff -v)" 'seff Version'
	step 'also when upgraded' install jeff 'seff->jeff seff.distrib=slurm1'
	step 'or when Slurm is' install contribs2 'seff->jeff seff.distrib=slurm2'
	step 'and gives back the new one' remove jeff seff=slurm2

	step 'under the old release' install old seff=slurm2
	ln -s --backup=numbered jeff /usr/bin/seff && ln -s --backup=numbered jeff /usr/bin/seff
	step "a link made as its guide said, even twice, is taken over" install jeff 'seff->jeff seff.distrib=slurm2'
	step 'and undone' remove jeff seff=slurm2

	touch /etc/slurm/jeff-leave-seff
	step 'a site can keep seff' install jeff seff=slurm2
	rm /etc/slurm/jeff-leave-seff
	step 'and change its mind' install jeff 'seff->jeff seff.distrib=slurm2'
	step "Slurm's package can go first" remove contribs 'seff->jeff'
	step 'and then nothing comes back' remove jeff ''
}

# There is no network here, so a stand-in for apt-get puts the library back. Like the package, it does not run ldconfig.
library=$(realpath "$(cc -print-file-name=libnss_wrapper.so)")
mkdir apt && mv "${library%%.so*}".so* apt || exit
printf '#!/bin/sh\ncase $* in *install*libnss-wrapper) cp -d %s/*.so* %s ;; esac\n' "$PWD/apt" "${library%/*}" |
	install /dev/stdin apt/apt-get
for cache in 'still lists' lacks; do
	rm -f "${library%%.so*}".so*
	[ "$cache" != lacks ] || ldconfig
	run env PATH="$PWD/apt:$PATH" "$ROOT/tests/lib/packages.sh" test
	without_jeff assert_matches "a missing library that the loader's cache $cache is installed" "$status$err $out" '^0 .*libnss-wrapper'
done

MAINTAINER="R&D's HPC/storage team <help@example.org>"
# Unoptimised builds take a third of the time.
run env DEB_BUILD_OPTIONS='noopt noautodbgsym' make -C "$ROOT" deb BUILD="$scratch/build" maintainer="$MAINTAINER"
without_jeff assert_status "make deb" 0
without_jeff assert_equal "its builder names the maintainer" "$(dpkg-deb --field "$scratch"/build/jeff_*.deb Maintainer)" "$MAINTAINER"
# dpkg's records name the host's groups, which the lab does not have.
overlay /var/lib/dpkg /var/lib/dpkg && : >/var/lib/dpkg/statoverride || exit
# shellcheck disable=SC2317 # called by name
deb() {
	case $1 in
	install) dpkg --no-triggers --install "$scratch"/build/"$2"_*.deb ;;
	remove) dpkg --no-triggers --remove "$2" ;;
	build)
		mkdir -p "$scratch/$2/DEBIAN"
		printf '%s\n' "Package: $2" "Version: $3" 'Architecture: all' 'Maintainer: none' 'Description: for a test' >"$scratch/$2/DEBIAN/control"
		dpkg-deb --build "$scratch/$2" "$scratch/build/$4_1.deb"
		;;
	esac
}
replaces_seff deb
run dpkg --no-triggers --install "$scratch"/build/jeff_*.deb
without_jeff assert_status "the package installs" 0
assert_contains "with the mail program" "$(/usr/bin/jeff-mail --help)" 'Usage: jeff-mail'
without_jeff assert_equal "setgid to a group that it creates" "$(stat -c '%a %U:%G' /usr/bin/jeff)" '2755 root:jeff'
install -m 640 -g jeff "$scratch/jeff.conf" "$DATABASE_FILE"
works "the package's jeff reads the site's database" /usr/bin/jeff
run dpkg --no-triggers --install "$scratch"/build/jeff_*.deb
works "also after an upgrade" /usr/bin/jeff
run dpkg --no-triggers --purge jeff
without_jeff assert_equal "purging leaves nothing" "$status$(leftovers)$(dpkg-statoverride --list)$(dpkg-divert --list jeff)" 0
without_jeff assert_equal "but the site's configuration" "$(<"$DATABASE_FILE")" "$(<"$scratch/jeff.conf")"

# What a site's users and scripts could rely on under 0.1.0, as an ordinary user gets it.
promised() {
	local window='-a -S 2000-01-01 -E 2100-01-01 --sort JobIDRaw' question
	for question in '--seff 1003' '-P --steps 1007' '--json 1001 1009 1043' "--csv $window" '-P --history 1003' '-P --per-node 1007' 1016; do
		# shellcheck disable=SC2086 # several words
		as user1 /usr/bin/jeff --source=db $question 2>/dev/null
		echo "$question: $?"
	done
}

site_files() { stat -c '%n %a %U:%G' /usr/bin/jeff /etc/slurm/jeff*.conf && cat /etc/slurm/jeff*.conf && sql -e 'show grants for site'; }

# upgrades_from COMMIT: a site that was set up by that release's package and guide.
upgrades_from() {
	local before files
	mkdir released && git -C "$ROOT" archive "$1" | tar -x -C released
	run env DEB_BUILD_OPTIONS='noopt noautodbgsym' make -C released deb BUILD=build
	dpkg --no-triggers --install released/build/jeff_*.deb &>>"$LAB/log/packages" || die "the released package did not install: $err"
	load_recording 26.05 newest && write_config newest.conf newest || exit
	sql -e "create user site identified by '$PASSWORD'"
	/usr/bin/jeff --config newest.conf --check | grep -E '^(GRANT|ALTER)' | sed "s/'$DB_USER'@'localhost'/site/" | sql
	write_database_file StorageLoc=newest StorageUser=site PrivateData=jobs SlurmUser=root
	sed -E 's/^#([A-Za-z]+=)/\1/' released/packaging/examples/jeff.conf >/etc/slurm/jeff.conf
	before=$(promised) files=$(site_files)
	without_jeff assert_matches "the released jeff shows a user's jobs, and hides another's" "$before" '^Job ID: 1003.*-E 2100[^:]*: 0.*1016: 2$'

	run dpkg --no-triggers --install "$scratch"/build/jeff_*.deb
	assert_matches "the upgrade is to this version" "$status $(/usr/bin/jeff --version)" "^0 jeff $(sed -n 's/^VERSION = //p' "$ROOT/Makefile")"
	without_jeff assert_equal "and leaves the mode, the configuration and the grants" "$(site_files)" "$files"
	assert_equal "every answer is as before" "$(promised)" "$before"
	for question in 1001 '--advise 1003' '--explain 1001' '--html 1007' '--digest -S 2000-01-01' --check; do
		# shellcheck disable=SC2086 # several words
		run as user1 /usr/bin/jeff --source=db $question
		assert_status "the old grants serve '$question'" 0
	done
	dpkg --no-triggers --purge jeff &>>"$LAB/log/packages"
	install -m 640 -g jeff "$scratch/jeff.conf" "$DATABASE_FILE" && rm /etc/slurm/jeff.conf
}

RELEASE_0_1_0=b6d2f211e4305b3bc61bc6172667d9c168561038
git config --global safe.directory '*'
if git -C "$ROOT" cat-file -e "$RELEASE_0_1_0" 2>/dev/null; then
	upgrades_from "$RELEASE_0_1_0"
else
	skip "this checkout lacks the history from which to build release 0.1.0"
fi

echo "optflags: $(uname -m) -O0" >~/.rpmrc
run env DEBFULLNAME="${MAINTAINER% *}" DEBEMAIL=help@example.org make -C "$ROOT" rpm BUILD="$scratch/build"
without_jeff assert_status "make rpm" 0
without_jeff assert_equal "or has the usual variables for that" \
	"$(rpm --dbpath "$scratch/rpmdb" -qp --queryformat '%{PACKAGER}' "$scratch"/build/jeff-[0-9]*.rpm)" "$MAINTAINER"
# shellcheck disable=SC2317 # called by name
rpm_package() {
	case $1 in
	install) rpm --dbpath "$scratch/rpmdb" --upgrade --oldpackage --replacepkgs --nodeps "$scratch"/build/"$2"-[0-9]*.rpm ;;
	remove) rpm --dbpath "$scratch/rpmdb" --erase --nodeps "$2" ;;
	build)
		printf '%s\n' "Name: $2" "Version: $3" 'Release: 1' 'Summary: for a test' 'License: MIT' '%description' '%install' \
			"cp -r $scratch/$2/usr %{buildroot}" '%files' '/usr/bin/*' >"$scratch/test.spec"
		rpmbuild -bb --nodeps --define "_rpmdir $scratch/build" --define "_rpmfilename $4-1.rpm" "$scratch/test.spec"
		;;
	esac
}
replaces_seff rpm_package
groupdel jeff
run rpm --dbpath "$scratch/rpmdb" --install --nodeps "$scratch"/build/jeff-*.rpm
without_jeff assert_status "the RPM installs" 0
without_jeff assert_equal "setgid to a group that it creates" "$(stat -c '%a %U:%G' /usr/bin/jeff)" '2755 root:jeff'
assert_contains "with the mail program" "$(/usr/bin/jeff-mail --help)" 'Usage: jeff-mail'
chgrp jeff "$DATABASE_FILE"
works "the RPM's jeff reads the site's database" /usr/bin/jeff
run rpm --dbpath "$scratch/rpmdb" --erase --nodeps jeff
without_jeff assert_equal "erasing leaves nothing" "$status$(leftovers)" 0

# from_source DIR: an ordinary user builds for a sysconfdir of their own, installs at home, and deletes the source.
from_source() {
	local home=$LAB/home/user1
	install -D -o user1 "$scratch/jeff.conf" "$home/etc/jeff-db.conf"
	echo ClusterName=alpha >"$home/etc/jeff.conf"
	chown -R user1 "$1"
	run as user1 sh -c "cd $1 && make CFLAGS=-O0 prefix=~/.local sysconfdir=~/etc && make install prefix=~/.local"
	without_jeff assert_status "a user builds and installs from the $1" 0
	rm -rf "$1"
	works "which keeps the build's sysconfdir" "$home/.local/bin/jeff"
	rm -rf "$home/.local"
}
mkdir tarball && tar -xzf "$scratch"/build/jeff-*.tar.gz -C tarball --strip-components=1
from_source tarball
if [ -e "$ROOT/.git" ]; then
	git clone -q "file://$ROOT" clone
	from_source clone
else
	skip "this is no git checkout, so there is nothing to clone"
fi
