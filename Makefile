# `make help` lists the targets. Each part keeps its rules in a build.mk.

VERSION := 0.1.0

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g

# What the sources need whatever CFLAGS says. `make lint` sets WERROR.
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	$(WERROR)
# After a nested initializer, older gccs forget that the fields were named.
ifneq ($(filter 8 9 10,$(firstword $(subst ., ,$(shell $(CC) -dumpversion)))),)
WARNINGS += -Wno-missing-field-initializers
endif
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -MMD -MP $(CPPFLAGS) $(CFLAGS)

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all lint clean help

all: ## Build the command and the libraries in build/

include $(wildcard preload/build.mk preload/markers/build.mk \
	analyzer/output/html/viewer/build.mk)
include analyzer/build.mk
include $(wildcard tests/build.mk tests/*/build.mk scripts/*.mk)

lint: ## Run the linters and type checkers
	BUILD=$(BUILD) scripts/lint

clean: ## Remove build/
	rm -rf $(BUILD)

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
		expand -t 18
	@echo 'Variables: CC, CPPFLAGS, CFLAGS, LDFLAGS, PREFIX, DESTDIR, BUILD'

-include $(shell find $(BUILD) -type f -name '*.d' 2>/dev/null)
