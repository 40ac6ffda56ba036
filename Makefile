# make           builds build/jeff, and installs nothing
# make demo      shows jeff at work on a private database
# make test      runs the tests; test-slurm, as root, those that need a real Slurm
# make test-sanitized, test-can-fail, test-platforms, test-bare
# make lint, bench, bench-large, bench-views, fuzz, install, install-setgid, install-seff, uninstall, dist, deb, rpm, clean

VERSION = 0.2.0

prefix = /usr/local
bindir = $(prefix)/bin
mandir = $(prefix)/share/man
docdir = $(prefix)/share/doc/jeff
completiondir = $(prefix)/share/bash-completion/completions
# Where Slurm's configuration is. It is compiled in, and does not follow prefix.
sysconfdir = /etc/slurm
# For install-seff. Slurm's smail runs the seff in Slurm's own bin directory.
seffdir = $(bindir)
# For install-setgid.
group = jeff
# For deb and rpm. Whoever builds a package is the one to ask about it.
address = $(or $(DEBEMAIL),$(shell id -un)@$(shell uname -n))
maintainer = $(if $(findstring <,$(address)),$(address),$(or $(DEBFULLNAME),$(shell id -un)) <$(address)>)

# With MYSQL=no, jeff needs only a C compiler; JS1 is for jobstats summaries.
MYSQL = yes
JS1 = $(MYSQL)
BUILD = build
PKG_CONFIG = pkg-config

CFLAGS = -O2 -g
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wformat-security
HARDENING = -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong \
	-fstack-clash-protection -fPIE
LINK_HARDENING = -pie -Wl,-z,relro,-z,now,-z,noexecstack,--as-needed

# The install targets install what was built: they keep its choices, unless given others.
CHOICES = sysconfdir MYSQL JS1 CC CFLAGS CPPFLAGS LDFLAGS LDLIBS HARDENING PKG_CONFIG
ifneq ($(filter install%,$(MAKECMDGOALS)),)
-include $(BUILD)/choices.mk
endif
# Only some shells expand the ~ in prefix=~/.local.
override prefix := $(prefix:~/%=$(HOME)/%)
override sysconfdir := $(sysconfdir:~/%=$(HOME)/%)

found = $(shell $(PKG_CONFIG) --exists $(1) 2>/dev/null && echo $(1))
ifeq ($(MYSQL),yes)
MYSQL_PACKAGE := $(or $(call found,libmariadb),$(call found,mysqlclient))
MISSING += $(if $(MYSQL_PACKAGE),,libmariadb-dev)
endif
ifeq ($(JS1),yes)
JS1_PACKAGES := $(call found,zlib) $(call found,json-c)
MISSING += $(if $(filter zlib,$(JS1_PACKAGES)),,zlib1g-dev)
MISSING += $(if $(filter json-c,$(JS1_PACKAGES)),,libjson-c-dev)
endif
PACKAGES := $(strip $(MYSQL_PACKAGE) $(JS1_PACKAGES))
PACKAGE_FLAGS := $(if $(PACKAGES),$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES))))
PACKAGE_LIBS := $(if $(PACKAGES),$(shell $(PKG_CONFIG) --libs $(PACKAGES)))

flag = $(if $(filter yes,$(1)),1,0)
DEFINES = -D_GNU_SOURCE -DJEFF_VERSION='"$(VERSION)"' -DJEFF_SYSCONFDIR='"$(sysconfdir)"' \
	-DJEFF_BINDIR='"$(bindir)"' -DJEFF_MYSQL=$(call flag,$(MYSQL)) -DJEFF_JS1=$(call flag,$(JS1))
LANGUAGE = -std=c11 -Iinclude $(DEFINES) $(PACKAGE_FLAGS)
COMPILE = $(CC) $(LANGUAGE) -pthread $(WARNINGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS)
LINK = $(LINK_HARDENING) $(LDFLAGS) $(PACKAGE_LIBS) $(LDLIBS)

ALL_SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c))
LEFT_OUT = %/$(if $(filter yes,$(MYSQL)),no_connection.c,connection.c)
OBJECTS = $(patsubst src/%.c,$(BUILD)/objects/%.o,$(filter-out $(LEFT_OUT),$(ALL_SOURCES)))
MODULES = $(filter-out %/main.o,$(OBJECTS))

.PHONY: all demo demo-stop test test-slurm test-sanitized run-unit run-cli run-slurm lint run-lint bench bench-large bench-views clean FORCE
.DELETE_ON_ERROR:

all: $(BUILD)/jeff

$(BUILD)/jeff: $(OBJECTS)
	$(COMPILE) -o $@ $^ $(LINK)

$(BUILD)/objects/%.o: src/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

# Changes only when the flags do, so that everything is then built again.
$(BUILD)/flags: export FLAGS = $(COMPILE) $(LINK)
$(BUILD)/flags: export CHOSEN = $(foreach name,$(CHOICES),$(name) = $(subst $$,$$$$,$($(name)))\n)
$(BUILD)/flags: FORCE
ifneq ($(strip $(MISSING)),)
	@echo "jeff needs $(strip $(MISSING)), and pkg-config to find them (on RHEL:" \
		"mariadb-connector-c-devel, zlib-devel, json-c-devel). Install them, or run" \
		"'make MYSQL=no JS1=no' for a jeff that needs only a C compiler and uses sacct." >&2
	@exit 1
endif
	@mkdir -p $(@D)
	@echo "$$FLAGS" | cmp -s - $@ || { echo "$$FLAGS" >$@; printf '%b' "$$CHOSEN" >$(@D)/choices.mk; }

-include $(OBJECTS:.o=.d)

# Installing. Nothing is ever written to sysconfdir: the examples go to docdir.

INSTALLED = $(DESTDIR)$(bindir)/jeff
MAILER = $(DESTDIR)$(bindir)/jeff-mail
SEFF = $(DESTDIR)$(seffdir)/seff
DOCUMENTS = $(wildcard README.md CHANGELOG.md docs/*.md docs/*.png) LICENSE
EXAMPLES = $(wildcard packaging/examples/*)

.PHONY: install install-setgid install-seff install-data uninstall dist deb rpm

# An upgrade keeps the setgid bit, or every user would quietly fall back to sacct.
install: install-data
	@if [ -g '$(INSTALLED)' ]; then rights="-g $$(stat -c %g '$(INSTALLED)') -m 2755"; \
		else rights='-m 755'; fi; install -D $$rights $(BUILD)/jeff '$(INSTALLED)'
	@echo 'Installed $(INSTALLED)'

install-setgid: install-data
	getent group $(group) >/dev/null || PATH="$$PATH:/usr/sbin" groupadd --system $(group)
	install -D -o root -g $(group) -m 2755 $(BUILD)/jeff '$(INSTALLED)'

install-data: all
	@echo "Installing a jeff that reads its configuration from $(sysconfdir)"
	for page in man/*; do install -D -m 644 -t '$(DESTDIR)$(mandir)'/man$${page##*.} $$page || exit; done
	ln -sf jeff.conf.5 '$(DESTDIR)$(mandir)/man5/jeff-db.conf.5'
	mkdir -p '$(DESTDIR)$(bindir)' && ln -sf jeff '$(MAILER)'
	install -D -m 644 packaging/completion.bash '$(DESTDIR)$(completiondir)/jeff'
	install -D -m 644 -t '$(DESTDIR)$(docdir)' $(DOCUMENTS)
	sed -i 's,](docs/,](,g' '$(DESTDIR)$(docdir)/README.md' '$(DESTDIR)$(docdir)/CHANGELOG.md'
	install -D -m 644 -t '$(DESTDIR)$(docdir)/examples' $(EXAMPLES)

install-seff: install
	mkdir -p '$(DESTDIR)$(seffdir)'
	[ '$(SEFF)' -ef '$(INSTALLED)' ] || \
		ln -srv --backup=numbered '$(INSTALLED)' '$(SEFF)'

# The group and the site's configuration stay. The seff that was last set aside comes back.
uninstall:
	if [ '$(SEFF)' -ef '$(INSTALLED)' ]; then rm '$(SEFF)'; \
		kept=$$(ls -dv '$(SEFF)'.~*~ 2>/dev/null | tail -n 1); \
		[ -z "$$kept" ] || mv -v "$$kept" '$(SEFF)'; fi
	rm -f '$(INSTALLED)' '$(MAILER)' '$(DESTDIR)$(completiondir)/jeff'
	for page in $(notdir $(wildcard man/*)) jeff-db.conf.5; do rm -f '$(DESTDIR)$(mandir)'/man$${page##*.}/$$page; done
	rm -f $(addprefix '$(DESTDIR)$(docdir)'/,$(notdir $(DOCUMENTS)) $(EXAMPLES:packaging/%=%))
	[ ! -d '$(DESTDIR)$(docdir)' ] || find '$(DESTDIR)$(docdir)' -type d -empty -delete

RELEASE = jeff-$(VERSION)
TARBALL = $(BUILD)/$(RELEASE).tar.gz

dist:
	@mkdir -p $(BUILD)
	tar -czf $(TARBALL) --sort=name --owner=0 --group=0 --numeric-owner --mode=go=u,go-w \
		--transform='s,^,$(RELEASE)/,S' Makefile LICENSE $(wildcard *.md) .ci .clang-format .clang-tidy \
		docs include man packaging src tests

# The packages are built from the tarball, by a make that knows nothing of this one's variables.
deb rpm: export MAINTAINER = $(maintainer)
deb: dist
	@tests/lib/packages.sh build deb
	rm -rf $(BUILD)/deb && mkdir $(BUILD)/deb && tar -xzf $(TARBALL) -C $(BUILD)/deb
	cp -R packaging/debian $(BUILD)/deb/$(RELEASE)
	sed -i "s/@VERSION@/$(VERSION)/; s/@DATE@/$$(date -R)/; s/@MAINTAINER@/$$(printenv MAINTAINER | sed 's,[\\/&],\\&,g')/" \
		$(BUILD)/deb/$(RELEASE)/debian/changelog $(BUILD)/deb/$(RELEASE)/debian/control
	cd $(BUILD)/deb/$(RELEASE) && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign
	cp $(BUILD)/deb/jeff_*.deb $(BUILD)

# Dependencies are left to this Makefile to check, since a Debian host has no RPM database.
rpm: dist
	@tests/lib/packages.sh build rpm
	rm -rf $(BUILD)/rpm && mkdir -p $(BUILD)/rpm/SOURCES && cp $(TARBALL) $(BUILD)/rpm/SOURCES
	sed 's/@VERSION@/$(VERSION)/' packaging/jeff.spec >$(BUILD)/rpm/jeff.spec
	MAKEFLAGS= rpmbuild -ba --nodeps --define "packager $$MAINTAINER" --define '_topdir $(abspath $(BUILD))/rpm' \
		$(BUILD)/rpm/jeff.spec
	cp $(BUILD)/rpm/RPMS/*/$(RELEASE)-*.rpm $(BUILD)

# Tests. Each target first installs what is missing, and then starts a new make to find it.

UNIT_SOURCES := $(sort $(wildcard tests/unit/*_test.c))
UNIT_SUPPORT := $(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c))
UNIT_TESTS = $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(UNIT_SOURCES))
CLI_TESTS = $(sort $(wildcard tests/cli/*_test.sh))
# The longest start first, so that none is left to run alone at the end.
LONGEST = $(patsubst %,tests/slurm/%_test.sh,advice packages snakemake mail rounds)
SLURM_TESTS = $(LONGEST) $(filter-out $(LONGEST),$(sort $(wildcard tests/slurm/*_test.sh)))
# This builds a jeff of its own, so the sanitizers would see nothing in it.
UNSANITIZED_TESTS = tests/cli/reader_reach_test.sh
SUBMAKE = $(MAKE) --no-print-directory
ALL_CORES = $(if $(filter -j%,$(MAKEFLAGS)),,-j"$$(nproc)")
IN_BUILD = BUILD='$(abspath $(BUILD))'
SANITIZERS = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all
# Linked this way jeff starts a quarter sooner, and the tests start it thousands of times.
SANITIZED = BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZERS)' HARDENING= \
	LINK_HARDENING='-no-pie -Wl,--as-needed $(if $(findstring clang,$(CC)),,-static-libasan -static-libubsan)'

demo:
	@tests/lib/packages.sh build database
	+@$(SUBMAKE) $(ALL_CORES) all
	@$(IN_BUILD) tests/demo/demo.sh

demo-stop:
	@$(IN_BUILD) tests/demo/demo.sh stop

test:
	@tests/lib/packages.sh build database test
	+@$(SUBMAKE) $(ALL_CORES) test-programs
	+@$(SUBMAKE) run-unit run-replay run-cli

test-slurm:
	@tests/lib/packages.sh build database test slurm deb rpm git
	+@$(SUBMAKE) $(ALL_CORES) all
	+@$(SUBMAKE) run-slurm

test-sanitized:
	@tests/lib/packages.sh build database test
	+@$(SUBMAKE) $(ALL_CORES) sanitized-programs
	+@$(SUBMAKE) run-unit run-replay run-cli $(SANITIZED) CLI_TESTS='$(filter-out $(UNSANITIZED_TESTS),$(CLI_TESTS))'

.PHONY: test-can-fail test-bare test-platforms test-programs sanitized-programs
test-can-fail:
	@tests/lib/packages.sh build database test
	@$(IN_BUILD) SCRIPTS_TO_FAIL='$(CLI_TESTS)' tests/lib/run.sh tests/lib/can_fail.sh

test-bare: dist
	@tests/lib/packages.sh bare
	@$(IN_BUILD) tests/platforms/bare.sh $(TARBALL)

test-platforms:
	@tests/lib/packages.sh build database test platforms
	@$(IN_BUILD) tests/platforms/platforms.sh

run-unit: $(UNIT_TESTS)
	@failed=0; for test in $^; do $$test || failed=1; done; exit $$failed

run-cli: all
	@$(IN_BUILD) tests/lib/run.sh $(CLI_TESTS)

run-slurm: all
	@$(IN_BUILD) tests/lib/run.sh $(SLURM_TESTS)

$(BUILD)/unit/%: tests/unit/%.c $(UNIT_SUPPORT) $(wildcard tests/unit/*.h) $(MODULES)
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(COMPILE) -o $@ $(filter-out %.h,$^) $(LINK) -lcmocka

# Fuzzing. 'make -j2 fuzz FUZZERS="sacct rows" FUZZ_SECONDS=60' runs those two side by side.

FUZZ_SECONDS = 600
FUZZERS = $(filter-out $(if $(filter yes,$(JS1)),,js1),$(notdir $(wildcard tests/fuzz/seeds/*)))
FUZZ_DRIVER = replay
HARNESSES = $(FUZZERS:%=$(BUILD)/harness/%)
WRAPPED = open getpwnam getpwuid getgrgid child_start child_start_with_input child_collect \
	clock_now clock_steady clock_sleep output_flush mysql_real_connect

.PHONY: fuzz run-fuzz run-replay

fuzz:
	@tests/lib/packages.sh build fuzz
	+@$(SUBMAKE) -k run-fuzz BUILD=$(BUILD)/fuzz CC=clang MYSQL=no JS1=$(JS1) HARDENING=-fPIE \
		CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link' LDFLAGS=-fsanitize=fuzzer FUZZ_DRIVER=mutator

run-fuzz: $(FUZZERS:%=run-fuzzer-%)

run-fuzzer-%: $(HARNESSES)
	@$(IN_BUILD) tests/fuzz/fuzz.sh $* $(FUZZ_SECONDS)

test-programs: all $(UNIT_TESTS) $(HARNESSES)

sanitized-programs:
	+@$(SUBMAKE) test-programs $(SANITIZED)

run-replay: $(HARNESSES)
	@$(IN_BUILD) FUZZERS='$(FUZZERS)' tests/fuzz/replay_test.sh

$(HARNESSES): %: %_fuzz.o $(patsubst %,$(BUILD)/harness/%.o,harness views site $(FUZZ_DRIVER)) $(MODULES)
	@$(COMPILE) -o $@ $^ $(WRAPPED:%=-Wl,--wrap=%) $(LINK)

$(BUILD)/harness/%.o: tests/fuzz/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

-include $(wildcard $(BUILD)/harness/*.d)

bench:
	@tests/lib/packages.sh build database slurm bench
	+@$(SUBMAKE) all $(BUILD)/bench/grow $(BUILD)/bench/floor
	@$(IN_BUILD) tests/bench/bench.sh
	@$(IN_BUILD) tests/bench/live.sh

bench-large:
	@tests/lib/packages.sh build database slurm bench
	+@$(SUBMAKE) all $(BUILD)/bench/grow $(BUILD)/bench/floor
	@$(IN_BUILD) tests/bench/large.sh

bench-views:
	@tests/lib/packages.sh build database slurm bench
	+@$(SUBMAKE) all $(BUILD)/bench/grow $(BUILD)/bench/floor $(BUILD)/bench/cost
	@$(IN_BUILD) tests/bench/views.sh

$(BUILD)/bench/%: tests/bench/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -o $@ $< $(LINK) -lm

C_FILES = $(ALL_SOURCES) $(sort $(wildcard tests/*/*.c))
HEADERS = $(sort $(wildcard include/*/*.h include/*/*/*.h tests/*/*.h))
SCRIPTS = .ci/run $(sort $(wildcard tests/*/*.sh packaging/*.bash packaging/replace-seff packaging/debian/p*))

lint:
	@tests/lib/packages.sh build test lint
	+@$(SUBMAKE) run-lint

run-lint:
	clang-format --dry-run --Werror $(C_FILES) $(HEADERS)
	shellcheck -x $(SCRIPTS)
	+@$(SUBMAKE) $(ALL_CORES) all BUILD=$(BUILD)/lint CFLAGS='-O2 -Werror'
	+@$(SUBMAKE) $(ALL_CORES) all BUILD=$(BUILD)/lint-bare CFLAGS='-O2 -Werror' MYSQL=no JS1=no
	+@$(SUBMAKE) -k $(ALL_CORES) $(C_FILES:%=$(BUILD)/tidy/%.ok)
	@for page in man/*; do ! groff -man -ww -z $$page 2>&1 | grep . || exit 1; done

$(BUILD)/tidy/%.ok: % $(HEADERS) .clang-tidy
	@echo "clang-tidy $<"
	@report=$$(clang-tidy --quiet $< -- $(LANGUAGE) 2>&1) || { echo "$$report"; exit 1; }
	@mkdir -p $(@D) && touch $@

clean:
	@test ! -d $(BUILD)/demo || $(IN_BUILD) tests/demo/demo.sh stop
	rm -rf $(BUILD)
