# Unit tests. tests/unit/test_NAME.c is a cmocka program, and the other files
# there are linked into each.

SANITIZE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%, \
	$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))

.PHONY: check test-programs

check: all test-programs ## Run the unit tests and the bats tests
	BUILD=$(BUILD) tests/run

test-programs: $(UNIT_TESTS) $(BUILD)/sanitized/phasetrace $(BUILD)/made_up_trace \
	$(BUILD)/can_count

$(BUILD)/can_count: tests/programs/can_count.c
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -o $@ $<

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
