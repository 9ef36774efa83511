# The tests. docs/development.md says what each suite covers.

ASAN_CFLAGS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
ASAN_BUILD := BUILD=$(BUILD)/asan CFLAGS='$(ASAN_CFLAGS)'
TSAN_BUILD := BUILD=$(BUILD)/tsan CFLAGS='-O1 -g -fsanitize=thread'

# A report must not pass for the status 1 of a refused file. Debian 12's sanitizers fail at random
# under the wider address randomisation of newer kernels, so it is turned off where that is allowed.
SANITIZED = ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1 \
	UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
	TSAN_OPTIONS=halt_on_error=1 $(shell setarch -R true 2>/dev/null && echo setarch -R)

NODE_MODULES := tests/node_modules/.package-lock.json
NODE_TEST := node --test --test-reporter=spec
suites = $(sort $(wildcard $(1:%=tests/%/*.test.js)))

UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard tests/support/*.c tests/unit/*.c tests/unit/*/*.c)))

.PHONY: test test-unit test-cli test-http test-browser test-install test-threads test-replicas \
	asan-program

test: ## Install what the tests lack, build, and run them
	@.ci/install-packages build node test
	@$(MAKE) $(PARALLEL) all
	@for suite in unit cli http browser install; do $(MAKE) test-$$suite || exit; done

test-unit: ## The library's tests, under ASan and UBSan; CK_RUN_SUITE=NAME picks one file
	@$(MAKE) $(PARALLEL) $(ASAN_BUILD) $(BUILD)/asan/unit-tests
	@$(SANITIZED) $(BUILD)/asan/unit-tests

test-cli: asan-program $(NODE_MODULES) ## The commands, under ASan and UBSan
	@ARTFLAME=$(BUILD)/asan/artflame $(SANITIZED) $(NODE_TEST) $(call suites,cli)

test-http: asan-program $(NODE_MODULES) ## The server, under ASan and UBSan
	@ARTFLAME=$(BUILD)/asan/artflame $(SANITIZED) $(NODE_TEST) $(call suites,http)

test-browser: all $(NODE_MODULES) ## The viewer's logic, and the pages in Chromium and Firefox
	@ARTFLAME=$(BUILD)/artflame $(NODE_TEST) $(call suites,viewer browser)

test-install: all ## The installed program and the packages
	@ARTFLAME=$(BUILD)/artflame $(NODE_TEST) $(call suites,install)

test-threads: $(NODE_MODULES) ## The server, under ThreadSanitizer
	@$(MAKE) $(PARALLEL) $(TSAN_BUILD) all
	@ARTFLAME=$(BUILD)/tsan/artflame $(SANITIZED) $(NODE_TEST) $(call suites,http)

# With SANITIZER=tsan, under ThreadSanitizer instead.
SANITIZER ?= asan
test-replicas: ## Install what is lacking, and test replicas on a PostgreSQL and a MinIO of their own
	@.ci/install-packages build node
	@tests/replicas/install-servers $(abspath $(BUILD))/minio
	@$(MAKE) $(PARALLEL) $(if $(filter tsan,$(SANITIZER)),$(TSAN_BUILD),$(ASAN_BUILD)) all
	@PATH="$(abspath $(BUILD))/minio/bin:$$PATH" ARTFLAME=$(BUILD)/$(SANITIZER)/artflame \
		$(SANITIZED) $(NODE_TEST) $(call suites,replicas)

asan-program:
	@$(MAKE) $(PARALLEL) $(ASAN_BUILD) all

$(BUILD)/unit-tests: LIBRARIES += check
# For tests/unit/cancelling.c.
$(BUILD)/unit-tests: override LDFLAGS += -Wl,--wrap=cancel_check
$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(PARSER_OBJECTS) $(FORM_OBJECTS)
	$(link)

# The tests use only the row reader of Grafana's panel, which needs lodash. The panel's other
# dependencies are hundreds of megabytes and partly outside npm, so it is unpacked without them.
GRAFANA_PANEL := @grafana/flamegraph@13.0.1

$(NODE_MODULES): tests/package.json tests/package-lock.json
	@echo "Installing the npm packages of tests/package.json into tests/node_modules"
	@cd tests && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@mkdir tests/node_modules/grafana-panel && cd tests/node_modules/grafana-panel && \
		archive=$$(npm pack --loglevel=error $(GRAFANA_PANEL)) && tar -xzf "$$archive" --strip-components=1

-include $(UNIT_OBJECTS:.o=.d)
