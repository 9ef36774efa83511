# `make` builds build/artflame and installs nothing. `make help` lists the other targets.

VERSION := 0.2.0
BUILD ?= build
LIBRARIES := libmicrohttpd jansson zlib sqlite3 nettle libpcre2-8 libxxhash libzip libprotobuf-c \
	libisal libzstd libpq libcurl

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
# Without this, GCC turns a prefetch for writing into one for reading.
MACHINE_CFLAGS := $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),-mprfchw)
# Hidden symbols cannot replace those of a library. libkrb5, which libpq loads, has a profile_init too.
PROJECT_CFLAGS = -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DARTFLAME_VERSION='"$(VERSION)"' \
	-I. -isystem $(BUILD)/generated -pthread -fvisibility=hidden $(MACHINE_CFLAGS) $(WARNINGS) \
	$(shell pkg-config --silence-errors --cflags $(LIBRARIES))
PROJECT_LIBS = -pthread -lm -lunistring -liberty $(shell pkg-config --libs $(LIBRARIES))

PARSER_SOURCES := $(sort $(wildcard parser/*/*.c))
SERVER_SOURCES := $(sort $(wildcard server/*.c server/*/*.c server/*/*/*.c))
SCHEMA := $(BUILD)/generated/parser/read/simpleperf.pb-c
PARSER_OBJECTS := $(PARSER_SOURCES:%.c=$(BUILD)/%.o) $(SCHEMA).o
FORM_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard server/http/form/*.c))
SERVER_OBJECTS := $(SERVER_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/assets.o

# For a second run of make, once packages are installed or with other flags: on every core,
# unless the caller chose a number.
MAKEFLAGS += --no-print-directory
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: all run example help clean
.DELETE_ON_ERROR:

all: $(BUILD)/artflame ## Build the program

run: ## Install what the build lacks, build, and serve; ARGS go to `artflame serve`
	@.ci/install-packages build
	@$(MAKE) $(PARALLEL) all
	$(BUILD)/artflame serve $(ARGS)

example: $(BUILD)/artflame ## Write a synthetic trace to build/example.trace
	$(BUILD)/artflame example -o $(BUILD)/example.trace

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

clean: ## Remove all that was built
	rm -rf $(BUILD)

define link
	@echo "  link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(PROJECT_LIBS)
endef

$(BUILD)/artflame: $(SERVER_OBJECTS) $(PARSER_OBJECTS)
	$(link)

# What holds the version is compiled again when that changes.
VERSIONED_SOURCES := $(shell grep -l ARTFLAME_VERSION $(PARSER_SOURCES) $(SERVER_SOURCES))
$(VERSIONED_SOURCES:%.c=$(BUILD)/%.o): Makefile

$(BUILD)/%.o: %.c
	@echo "  compile $<"
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Each {{static/FILE}} in a template becomes one bundle, with a hash of its content in its name.
# The pages of static/offline get their code inside them.
$(BUILD)/assets.o: server/http/core/embed-assets server/http/core/assets.h server/http/openapi.json \
		server/http/core/inline-page $(shell find static templates)
	@echo "  bundle  static/ templates/"
	@rm -rf $(BUILD)/bundles
	@esbuild $$(grep -oh '{{static/[^}]*' templates/* | tr -d '{' | sort -u) --bundle --format=esm \
		--minify --sourcemap --loader:.svg=copy --entry-names='[dir]/[name]-[hash]' --outbase=. \
		--outdir=$(BUILD)/bundles --log-level=warning
	@mkdir $(BUILD)/bundles/offline
	@for page in static/offline/*.html; do name=$$(basename $$page .html); \
		sh server/http/core/inline-page $$page static/offline/$$name.js static/css/offline-$$name.css \
		> $(BUILD)/bundles/offline/$$name.html || exit; done
	@sh server/http/core/embed-assets server/http/openapi.json templates/* \
		$$(find $(BUILD)/bundles -type f | LC_ALL=C sort) > $(BUILD)/assets.c
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $(BUILD)/assets.c

$(SCHEMA).o: parser/read/simpleperf.proto
	@echo "  schema  $<"
	@mkdir -p $(@D)
	@protoc-c --c_out=$(BUILD)/generated $<
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -w -c -o $@ $(SCHEMA).c

$(BUILD)/parser/read/simpleperf.o $(BUILD)/lint/parser/read/simpleperf.o: $(SCHEMA).o
# Link-time optimisation loses the files that these two embed.
$(BUILD)/assets.o $(BUILD)/parser/synth/example.o: override CFLAGS += -fno-lto
$(BUILD)/parser/synth/example.o: $(wildcard parser/synth/*.outline)

-include $(PARSER_OBJECTS:.o=.d) $(SERVER_OBJECTS:.o=.d)

include server/packaging/packaging.mk
# The container image is built without the tests.
-include tests/tests.mk tests/lint.mk tests/bench/bench.mk tests/fuzz/fuzz.mk
