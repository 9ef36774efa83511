# The benchmark. `make bench ARGS=--help` lists its options.

GENERATOR_OBJECTS := $(BUILD)/tests/bench/generate.o $(BUILD)/tests/bench/shapes.o $(BUILD)/tests/support/encoder.o

.PHONY: bench

bench: ## Measure against dmtracedump; ARGS choose parts, sizes or your own traces
	@.ci/install-packages build node bench
	@$(MAKE) $(PARALLEL) --silent all $(BUILD)/generate $(NODE_MODULES) >&2
	@ARTFLAME=$(BUILD)/artflame node tests/bench/run.js --build $(BUILD) $(ARGS)

# Traces are generated again when this changes, so it takes no more of the library than it needs.
$(BUILD)/generate: $(GENERATOR_OBJECTS) $(filter $(BUILD)/parser/base/% $(BUILD)/parser/synth/%,$(PARSER_OBJECTS))
	$(link)

-include $(GENERATOR_OBJECTS:.o=.d)
