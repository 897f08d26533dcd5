# The phasetrace command.

ANALYZER_SOURCES := $(sort $(shell find analyzer -name '*.c'))
ANALYZER_FLAGS := -Ianalyzer -Ipreload -I$(BUILD)/generated -pthread \
	-DPHASETRACE_VERSION='"$(VERSION)"'
ANALYZER_LIBS := -Wl,--as-needed -lzstd -lz -lelf -ldl -lm \
	-pthread

# $(call analyzer_objects,DIR): all but main, for the command and for tests.
analyzer_objects = $(patsubst %.c,$(BUILD)/$1/%.o, \
	$(filter-out analyzer/cli/main.c,$(ANALYZER_SOURCES)))

all: $(BUILD)/phasetrace

$(BUILD)/phasetrace: $(call analyzer_objects,plain) \
		$(BUILD)/plain/analyzer/cli/main.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(ANALYZER_LIBS) $(LDLIBS)

# GENERATED lists the files in $(BUILD)/generated that the sources include.
$(BUILD)/plain/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) $(ANALYZER_FLAGS) -c -o $@ $<

.PHONY: generated
generated: $(GENERATED)
