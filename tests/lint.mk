# Formatting and static checks. A C file is checked again only if it or one of its headers changed.

C_FILES = $(sort $(shell find parser server tests -name node_modules -prune -o -name '*.[ch]' -print))
LINT_OBJECTS = $(patsubst %.c,$(BUILD)/lint/%.o,$(filter %.c,$(C_FILES)))
SHELL_SCRIPTS = $(shell grep -rlI --exclude-dir=node_modules '^\#!/bin/sh' .ci docker server tests)

.PHONY: lint lint-format lint-c lint-js lint-shell lint-includes format

lint: ## Install what the linters lack, and run them
	@.ci/install-packages build node lint
	@$(MAKE) $(PARALLEL) --keep-going --output-sync lint-format lint-includes lint-js lint-shell lint-c

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-c: $(LINT_OBJECTS)

lint-js: $(NODE_MODULES)
	@tests/node_modules/.bin/eslint --config tests/eslint.config.js --max-warnings 0 static tests
	@tests/node_modules/.bin/tsc --project tests/tsconfig.json

lint-includes:
	@.ci/check-includes

lint-shell:
	@shellcheck $(SHELL_SCRIPTS)

format: ## Format the C files
	@clang-format -i $(C_FILES)

# A real compilation, since some of the compiler's warnings come from its optimiser.
$(BUILD)/lint/%.o: %.c .clang-tidy
	@echo "  lint    $<"
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_CFLAGS) -O2 -Werror -MMD -MP -c -o $@ $<
	@clang-tidy --quiet $< -- $(PROJECT_CFLAGS) -fno-caret-diagnostics

-include $(LINT_OBJECTS:.o=.d)
