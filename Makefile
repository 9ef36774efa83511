# `make` builds build/artflame. `make run` and `make test` first install the packages they lack.

VERSION := 0.1.0
BUILD ?= build
LIBRARIES := libmicrohttpd jansson zlib sqlite3 nettle libpcre2-8 libxxhash

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
PROJECT_CFLAGS = -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DARTFLAME_VERSION='"$(VERSION)"' \
	-I. -pthread $(WARNINGS) $(shell pkg-config --silence-errors --cflags $(LIBRARIES))
PROJECT_LIBS = -pthread -lm $(shell pkg-config --libs $(LIBRARIES))

PARSER_SOURCES := $(sort $(wildcard parser/*/*.c))
SERVER_SOURCES := $(sort $(wildcard server/*.c server/*/*.c))
ASSETS := $(sort $(shell find static templates -type f))
PARSER_OBJECTS := $(PARSER_SOURCES:%.c=$(BUILD)/%.o)
SERVER_OBJECTS := $(SERVER_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/assets.o

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(BUILD)/artflame

$(BUILD)/artflame: $(SERVER_OBJECTS) $(PARSER_OBJECTS)
	@echo "  link    $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(PROJECT_LIBS)

$(BUILD)/%.o: %.c
	@echo "  compile $<"
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The folders are listed too, so that removing a file rebuilds the table.
$(BUILD)/assets.o: server/http/embed-assets server/http/assets.h $(ASSETS) $(sort $(dir $(ASSETS)))
	@echo "  embed   static/ templates/"
	@mkdir -p $(@D)
	@sh server/http/embed-assets $(ASSETS) > $(BUILD)/assets.c
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $(BUILD)/assets.c

clean:
	rm -rf $(BUILD)

-include $(PARSER_OBJECTS:.o=.d) $(SERVER_OBJECTS:.o=.d)
