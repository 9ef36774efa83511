# The libFuzzer targets. Each keeps its corpus and its findings in build/fuzz/TARGET/.

FUZZ_TARGETS ?= regular streaming packets gzip simpleperf perfetto atrace zip mapping profile dex rules index query compare results form
FUZZ_SECONDS ?= 600
FUZZ_BUILD := BUILD=$(BUILD)/fuzz CC=clang CPPFLAGS=-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION \
	CFLAGS='$(ASAN_CFLAGS) -fsanitize=fuzzer-no-link'
FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c tests/fuzz/*.c))

.PHONY: fuzz

fuzz: ## Fuzz each of FUZZ_TARGETS for FUZZ_SECONDS, one after another
	@.ci/install-packages build fuzz
	@$(MAKE) $(PARALLEL) $(FUZZ_BUILD) $(BUILD)/fuzz/fuzzer
	@for target in $(FUZZ_TARGETS); do \
		echo "Fuzzing $$target for $(FUZZ_SECONDS) s"; \
		mkdir -p $(BUILD)/fuzz/$$target/corpus; \
		FUZZ_TARGET=$$target FUZZ_SEEDS=$(BUILD)/fuzz/$$target/corpus $(SANITIZED) \
			$(BUILD)/fuzz/fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=20 -verbosity=0 -print_funcs=0 \
			-print_final_stats=1 -dict=tests/fuzz/words.dict \
			-artifact_prefix=$(BUILD)/fuzz/$$target/ $(BUILD)/fuzz/$$target/corpus || exit; \
	done

$(BUILD)/fuzzer: LDFLAGS += -fsanitize=fuzzer
$(BUILD)/fuzzer: $(FUZZ_OBJECTS) $(PARSER_OBJECTS) $(FORM_OBJECTS)
	$(link)

-include $(FUZZ_OBJECTS:.o=.d)
