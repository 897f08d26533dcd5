# Unit tests and fuzz targets. tests/unit/test_NAME.c is a cmocka program and
# tests/fuzz/NAME.c a libFuzzer target; the other files in tests/unit help them.

SANITIZE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%, \
	$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 60
FUZZ_SEEDS_trace := tests/fixtures/traces
FUZZ ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))

.PHONY: check test-programs fuzz

check: all test-programs ## Run the unit tests and the bats tests
	BUILD=$(BUILD) tests/run

test-programs: $(UNIT_TESTS) $(BUILD)/sanitized/phasetrace $(BUILD)/made_up_trace

$(BUILD)/made_up_trace: tests/programs/made_up_trace.c \
		$(patsubst %,$(BUILD)/plain/analyzer/base/%.o,buffer memory vector)
	$(COMPILE) $(ANALYZER_FLAGS) -Itests $(LDFLAGS) -o $@ $(filter %.c %.o,$^)

$(BUILD)/sanitized/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) $(SANITIZE) $(ANALYZER_FLAGS) -Itests -c -o $@ $<

$(BUILD)/sanitized/analyzer.a: $(call analyzer_objects,sanitized) \
		$(UNIT_SUPPORT:%.c=$(BUILD)/sanitized/%.o)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/sanitized/phasetrace: $(call analyzer_objects,sanitized) \
		$(BUILD)/sanitized/analyzer/cli/main.o
	$(CC) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(ANALYZER_LIBS)

$(BUILD)/unit/%: $(BUILD)/sanitized/tests/unit/%.o $(BUILD)/sanitized/analyzer.a
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) $(LDFLAGS) -o $@ $^ -lcmocka $(ANALYZER_LIBS)

fuzz: $(FUZZ:%=fuzz-%) ## Fuzz each reader in FUZZ for FUZZ_SECONDS

# FUZZ_SEEDS_name lists the directories that seed a target.
fuzz-%: $(BUILD)/fuzz/%
	@mkdir -p $<.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=65536 -timeout=20 \
		-rss_limit_mb=1024 -artifact_prefix=$<. $<.corpus $(FUZZ_SEEDS_$*)

$(BUILD)/fuzzing/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(LANGUAGE) -MMD -MP -g $(SANITIZE) -fsanitize=fuzzer-no-link \
		$(ANALYZER_FLAGS) -Itests -c -o $@ $<

$(BUILD)/fuzzing/analyzer.a: $(call analyzer_objects,fuzzing)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/fuzz/%: $(BUILD)/fuzzing/tests/fuzz/%.o $(BUILD)/fuzzing/analyzer.a
	@mkdir -p $(@D)
	$(FUZZ_CC) $(SANITIZE) -fsanitize=fuzzer -o $@ $^ $(ANALYZER_LIBS)
