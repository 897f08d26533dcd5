# The optional libraries. A missing one turns off only its own feature.

# $(call lacks,HEADERS,CODE,LIBRARIES): "yes", unless a program that includes
# one of the HEADERS and runs CODE can be built.
lacks = $(shell for header in $1; do \
	echo 'int main(void) { $2; return 0; }' | $(CC) $(CPPFLAGS) $(LDFLAGS) \
	-DHAVE_DECL_BASENAME -include stddef.h -include $$header -x c \
	-o /dev/null - $3 2>/dev/null && exit; done; echo yes)

MISSING := $(if $(call lacks,libiberty/demangle.h demangle.h, \
	void *volatile used = rust_demangle_callback,-liberty),LIBIBERTY)
ifdef MODULE_SOURCES
MISSING += $(if $(call lacks,libunwind.h, \
	unw_accessors_t used),LIBUNWIND)
ifeq ($(ARCH),x86_64)
MISSING += $(if $(call lacks,Zydis/Zydis.h,ZydisDecoder used),ZYDIS)
endif
else
MISSING += MODULE
endif

WITHOUT_LIBIBERTY := libiberty (of binutils 2.34 or later): C++ and Rust names stay mangled
WITHOUT_LIBUNWIND := libunwind: --stacks is off
WITHOUT_ZYDIS := Zydis: functions cannot be patched, so --phases and --marker see little
WITHOUT_MODULE := phases, stacks and counters, which need glibc on x86-64 or AArch64

ANALYZER_LIBS += $(if $(filter LIBIBERTY,$(MISSING)),,-liberty)

# The stamp's name changes when a library is installed, which rebuilds its users.
LIBRARY_STAMP := $(BUILD)/without$(subst $() ,-,$() $(strip $(MISSING))).stamp
LIBRARY_USERS := $(foreach kind,plain sanitized,$(BUILD)/$(kind)/analyzer/io/demangle.o) \
	$(BUILD)/module/preload/markers/stacks/unwinder.o \
	$(BUILD)/module/preload/markers/hook/x86_64/decoder.o

$(LIBRARY_USERS): $(LIBRARY_STAMP)
$(LIBRARY_USERS): COMPILE += $(MISSING:%=-DWITHOUT_%)

# .SECONDARY would let make do without a stamp that does not exist.
ifeq ($(wildcard $(LIBRARY_STAMP)),)
.PHONY: $(LIBRARY_STAMP)
endif

$(LIBRARY_STAMP):
	@mkdir -p $(@D) && rm -f $(BUILD)/without*.stamp && touch $@

ifneq ($(strip $(MISSING)),)
all:
	@$(foreach name,$(MISSING),echo 'Built without $(WITHOUT_$(name)).' >&2;)
endif
