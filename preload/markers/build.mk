# The module of everything opt-in, for the architectures that have a thunk.

ifneq ($(wildcard preload/arch/$(ARCH)/hook.S),)

MODULE_SOURCES := $(sort $(wildcard preload/markers/*.c \
	preload/markers/presets/*.c preload/markers/$(ARCH)/*.c)) \
	preload/sys/pages.c preload/arch/$(ARCH)/hook.S \
	preload/arch/$(ARCH)/syscall.S

# These follow CFLAGS, to override it.
MODULE_FLAGS := -Ipreload -fPIC -fvisibility=hidden -ftls-model=initial-exec \
	-fno-plt -fasynchronous-unwind-tables -fno-sanitize=all -fno-lto \
	$(if $(filter aarch64,$(ARCH)),-mno-outline-atomics)

# What runs before a hook has saved the vector registers: see markers/thread.h.
LEAN_OBJECTS := $(patsubst %,$(BUILD)/module/preload/markers/%.o, \
	dispatch guard phase_stack program_phases stopwatch window)
$(LEAN_OBJECTS): MODULE_FLAGS += -O2 -mgeneral-regs-only -fno-builtin

all: $(BUILD)/libphasetrace-markers.so

$(BUILD)/libphasetrace-markers.so: \
		$(patsubst %,$(BUILD)/module/%.o,$(basename $(MODULE_SOURCES)))
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -fno-sanitize=all -fno-lto \
		-Wl,-z,defs,-z,now,-z,nodelete,--as-needed -o $@ $^ -ldl -pthread

$(BUILD)/module/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(MODULE_FLAGS) -c -o $@ $<

$(BUILD)/module/%.o: %.S
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

endif
