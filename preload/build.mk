# The preloaded library, and one for 32-bit children where the compiler can.

MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
ARCH := $(or $(filter x86_64 aarch64,$(MACHINE)), \
	$(if $(filter i%86,$(MACHINE)),i386,other))

HAS_GLIBC := $(shell $(CC) $(CPPFLAGS) -dM -E -include features.h -x c /dev/null | \
	grep -w __GLIBC__)

LIBRARY_SOURCES := $(sort $(wildcard \
	$(foreach part,sys record session wrap,preload/$(part)/*.c)))

# These follow CFLAGS, to override it: the library also runs under musl and older
# glibcs, before any sanitizer is ready, and so may import next to nothing.
LIBRARY_FLAGS := -Ipreload -fPIC -fvisibility=hidden -ftls-model=initial-exec \
	-ffreestanding -fno-plt -fasynchronous-unwind-tables -fno-stack-protector \
	-U_FORTIFY_SOURCE -U_TIME_BITS -fno-sanitize=all -fno-lto \
	$(if $(filter aarch64,$(ARCH)),-mno-outline-atomics)

# Two segments and no later mprotect: each would cost every process.
LIBRARY_LINK := -shared -nostartfiles -fno-sanitize=all -fno-lto \
	-Wl,-z,now,-z,norelro,-z,noseparate-code,-z,nodelete \
	-Wl,--as-needed,-Bsymbolic,--version-script=preload/versions.map

# musl takes glibc's name for its own, but glibc would fail to load musl's.
ifdef HAS_GLIBC
LIBRARY_LINK += -Wl,-z,defs
else
LIBRARY_LINK += -nostdlib
# The command opens the library, which musl refuses with initial-exec TLS.
LIBRARY_FLAGS += -ftls-model=global-dynamic
endif

# $(call library,SUFFIX,ARCH,FLAGS). The library for --files is the same, but
# exports the wrappers of wrap/files.c.
define library
all: $(BUILD)/libphasetrace$1.so $(BUILD)/libphasetrace-files$1.so

$(BUILD)/libphasetrace$1.so: $(BUILD)/$2/preload/wrap/files.o
$(BUILD)/libphasetrace-files$1.so: $(BUILD)/$2/exported_files.o
$(BUILD)/libphasetrace$1.so $(BUILD)/libphasetrace-files$1.so: \
		$(patsubst %,$(BUILD)/$2/%.o,$(basename \
		$(filter-out preload/wrap/files.c,$(LIBRARY_SOURCES)) \
		$(wildcard preload/arch/$2/syscall.* preload/arch/$2/vfork.S))) \
		preload/versions.map
	$$(CC) $3 $$(CFLAGS) $$(LDFLAGS) $$(LIBRARY_LINK) -o $$@ \
		$$(filter %.o,$$^) $(if $(HAS_GLIBC),,$$$$($$(CC) -print-libgcc-file-name))

$(BUILD)/$2/%.o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) $3 $$(LIBRARY_FLAGS) -c -o $$@ $$<

$(BUILD)/$2/exported_files.o: preload/wrap/files.c
	@mkdir -p $$(@D)
	$$(COMPILE) $3 $$(LIBRARY_FLAGS) -DPT_EXPORT_FILE_FUNCTIONS -c -o $$@ $$<

$(BUILD)/$2/%.o: %.S
	@mkdir -p $$(@D)
	$$(CC) $3 $$(CPPFLAGS) $$(CFLAGS) -c -o $$@ $$<
endef

$(eval $(call library,,$(ARCH),))

ifeq ($(if $(HAS_GLIBC),$(ARCH)),x86_64)
LINKS_32_BITS := $(shell echo 'int main(void) { return errno; }' | \
	$(CC) -m32 -include errno.h -x c -o /dev/null - 2>/dev/null && echo yes)
endif
ifdef LINKS_32_BITS
$(eval $(call library,32,i386,-m32 -DPT_COMPANION))
endif
