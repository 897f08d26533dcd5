# tests/fuzz/NAME.c is a libFuzzer target. `make fuzz` fuzzes with clang, and
# `make check` replays each target's seeds in a program built like a unit test.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 60
FUZZ_TARGETS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ ?= $(FUZZ_TARGETS)

# A target's seeds are the fixtures in tests/fixtures/*/NAME/, or else these.
FUZZ_SEEDS_trace = $(wildcard tests/fixtures/traces/*.data tests/golden/traces/*)
FUZZ_SEEDS_trace_tail = $(FUZZ_SEEDS_trace)
FUZZ_SEEDS_any_profile = $(wildcard tests/fixtures/profiles/*/*)
FUZZ_SEEDS_elf_functions = $(BUILD)/libphasetrace.so $(BUILD)/can_count

# The module's ELF reader is no part of the analyzer.
MODULE_ELF := $(shell find preload/markers -name elf_file.c -o -name elf_search.c)
$(BUILD)/replay/elf_functions: $(MODULE_ELF:%.c=$(BUILD)/sanitized/%.o)
$(BUILD)/fuzz/elf_functions: $(MODULE_ELF:%.c=$(BUILD)/fuzzing/%.o)

# Nor is the library's reader of cgroups.
CGROUP_READER := $(addprefix preload/sys/,cgroup.o bytes.o pages.o)
$(BUILD)/replay/cgroup $(BUILD)/fuzz/cgroup: $(patsubst %,$(BUILD)/$(ARCH)/%.o, \
	$(basename $(wildcard preload/arch/$(ARCH)/syscall.*)))
$(BUILD)/replay/cgroup: $(addprefix $(BUILD)/sanitized/,$(CGROUP_READER))
$(BUILD)/fuzz/cgroup: $(addprefix $(BUILD)/fuzzing/,$(CGROUP_READER))

.PHONY: fuzz
fuzz: $(FUZZ:%=fuzz-%) ## Fuzz each reader in FUZZ for FUZZ_SECONDS

test-programs: $(FUZZ_TARGETS:%=$(BUILD)/replay/%) $(FUZZ_TARGETS:%=$(BUILD)/seeds/%)

.SECONDEXPANSION:
$(BUILD)/seeds/%: $$(or $$(FUZZ_SEEDS_$$*),$$(wildcard tests/fixtures/*/$$*/*))
	@rm -rf $@ && mkdir -p $@
	@for file in $^; do \
		gzip -cdf $$file >$@/$$(cksum <$$file | tr " " -); \
	done

$(BUILD)/replay/%: $(BUILD)/sanitized/tests/fuzz/%.o \
		$(BUILD)/sanitized/tests/programs/replay_seeds.o \
		$(BUILD)/sanitized/analyzer.a
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(ANALYZER_LIBS)

fuzz-%: $(BUILD)/fuzz/% $(BUILD)/seeds/%
	@mkdir -p $<.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=65536 -timeout=20 \
		-rss_limit_mb=1024 -artifact_prefix=$<. $<.corpus $(BUILD)/seeds/$*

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
