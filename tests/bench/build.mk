# The benchmark. Each script in tests/bench/figures measures a few figures.

.PHONY: bench

bench: all $(BUILD)/bench/pairs $(BUILD)/made_up_trace ## Measure overhead, accuracy and scale, or only FIGURES
	BUILD=$(BUILD) tests/bench/run $(FIGURES)

$(BUILD)/bench/pairs: tests/bench/programs/pairs.c
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -o $@ $< -lm
