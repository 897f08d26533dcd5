# The module of everything opt-in, for the architectures that have a thunk. It
# needs glibc: musl cannot dlopen a library with initial-exec TLS.

ifneq ($(and $(HAS_GLIBC),$(wildcard preload/arch/$(ARCH)/hook.S)),)

MODULE_SOURCES := $(sort $(wildcard preload/markers/*.c preload/markers/*/*.c \
	preload/markers/presets/*/*.c \
	preload/markers/hook/$(ARCH)/*.c)) \
	preload/sys/pages.c preload/sys/readable.c preload/arch/$(ARCH)/hook.S \
	preload/arch/$(ARCH)/syscall.S

# These follow CFLAGS, to override it.
MODULE_FLAGS := -Ipreload -fPIC -fvisibility=hidden -ftls-model=initial-exec \
	-fno-plt -fasynchronous-unwind-tables -fno-sanitize=all -fno-lto \
	$(if $(filter aarch64,$(ARCH)),-mno-outline-atomics)

# This code runs before a hook saves the vector registers: see fastpath/guard.h.
$(BUILD)/module/preload/markers/fastpath/%.o: \
	MODULE_FLAGS += -O2 -mgeneral-regs-only -fno-builtin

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
