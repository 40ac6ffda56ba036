# make           builds build/jeff, and installs nothing
# make demo      shows jeff at work on a private database
# make test      runs the tests; test-slurm, as root, those that need a real Slurm
# make lint, bench, fuzz, install, install-setgid, install-seff, uninstall, dist, clean

VERSION = 0.1.0

prefix = /usr/local
bindir = $(prefix)/bin
mandir = $(prefix)/share/man
docdir = $(prefix)/share/doc/jeff
completiondir = $(prefix)/share/bash-completion/completions
# Where Slurm's configuration is. It is compiled in, and does not follow prefix.
sysconfdir = /etc/slurm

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
LEFT_OUT = src/source/database/$(if $(filter yes,$(MYSQL)),no_connection.c,connection.c)
OBJECTS = $(patsubst src/%.c,$(BUILD)/objects/%.o,$(filter-out $(LEFT_OUT),$(ALL_SOURCES)))
MODULES = $(filter-out %/main.o,$(OBJECTS))

.PHONY: all demo test test-slurm test-sanitized run-unit run-cli run-slurm lint run-lint bench clean FORCE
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
$(BUILD)/flags: FORCE
ifneq ($(strip $(MISSING)),)
	@echo "jeff needs $(strip $(MISSING)), and pkg-config to find them (on RHEL:" \
		"mariadb-connector-c-devel, zlib-devel, json-c-devel). Install them, or run" \
		"'make MYSQL=no JS1=no' for a jeff that needs only a C compiler and uses sacct." >&2
	@exit 1
endif
	@mkdir -p $(@D)
	@echo "$$FLAGS" | cmp -s - $@ || echo "$$FLAGS" >$@

-include $(OBJECTS:.o=.d)

# Tests. Each target first installs what is missing, and then starts a new make to find it.

UNIT_SOURCES := $(sort $(wildcard tests/unit/*_test.c))
UNIT_SUPPORT := $(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c))
UNIT_TESTS = $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(UNIT_SOURCES))
CLI_TESTS = $(sort $(wildcard tests/cli/*_test.sh))
SLURM_TESTS = $(sort $(wildcard tests/slurm/*_test.sh))
SUBMAKE = $(MAKE) --no-print-directory
IN_BUILD = BUILD='$(abspath $(BUILD))'
SANITIZERS = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all

demo:
	@tests/lib/packages.sh build database
	@$(SUBMAKE) all
	@$(IN_BUILD) tests/demo/demo.sh

test:
	@tests/lib/packages.sh build database test
	@$(SUBMAKE) run-unit run-cli

test-slurm:
	@tests/lib/packages.sh build database test slurm
	@$(SUBMAKE) run-slurm

test-sanitized:
	@tests/lib/packages.sh build database test slurm
	@$(SUBMAKE) run-unit run-cli run-slurm BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZERS)' HARDENING=-fPIE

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

bench:
	@tests/lib/packages.sh build database slurm bench
	@$(SUBMAKE) all $(BUILD)/bench/grow $(BUILD)/bench/floor
	@$(IN_BUILD) tests/bench/bench.sh

$(BUILD)/bench/%: tests/bench/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -o $@ $< $(LINK) -lm

C_FILES = $(ALL_SOURCES) $(sort $(wildcard tests/*/*.c))
HEADERS = $(sort $(wildcard include/*/*.h include/*/*/*.h tests/*/*.h))
SCRIPTS = .ci/run $(sort $(wildcard tests/*/*.sh packaging/*.sh packaging/*.bash))

lint:
	@tests/lib/packages.sh build test lint
	@$(SUBMAKE) run-lint

run-lint:
	clang-format --dry-run --Werror $(C_FILES) $(HEADERS)
	shellcheck -x $(SCRIPTS)
	@$(SUBMAKE) all BUILD=$(BUILD)/lint CFLAGS='-O2 -Werror'
	@$(SUBMAKE) all BUILD=$(BUILD)/lint-bare CFLAGS='-O2 -Werror' MYSQL=no JS1=no
	@$(SUBMAKE) -k -j"$$(nproc)" $(C_FILES:%=$(BUILD)/tidy/%.ok)
	@for page in man/*; do ! groff -man -ww -z $$page 2>&1 | grep . || exit 1; done

$(BUILD)/tidy/%.ok: % $(HEADERS) .clang-tidy
	@echo "clang-tidy $<"
	@report=$$(clang-tidy --quiet $< -- $(LANGUAGE) 2>&1) || { echo "$$report"; exit 1; }
	@mkdir -p $(@D) && touch $@

clean:
	@test ! -d $(BUILD)/demo || $(IN_BUILD) tests/demo/demo.sh stop
	rm -rf $(BUILD)
