# Installing and packaging. The command and the libraries find each other by
# their places under PREFIX, so those places are not variables.

INSTALL ?= install
SCDOC ?= scdoc

# Quoted for the shell, since a prefix may hold any character. Not every shell
# has expanded the tilde of PREFIX=~/.local by now.
DESTINATION = $(subst '~/,~/','$(subst ','\'',$(DESTDIR)$(PREFIX))')
RELEASE := phasetrace-$(VERSION)

MANUALS := $(patsubst docs/man/%.scd,%,$(wildcard docs/man/*.scd))
manual_path = share/man/man$(subst .,,$(suffix $1))/$1

SHELLS := bash zsh fish
COMPLETION_bash := share/bash-completion/completions/phasetrace
COMPLETION_zsh ?= share/zsh/site-functions/_phasetrace
COMPLETION_fish := share/fish/vendor_completions.d/phasetrace.fish

# $(call install_output,COMMAND,PATH): installs what COMMAND prints, and so
# leaves nothing in a build tree that may be another user's.
install_output = text=$$($1) && printf '%s\n' "$$text" | \
	$(INSTALL) -D -m 644 /dev/stdin $(DESTINATION)/$2

# The loader finds a bare name in /usr/local/lib only through its cache.
REFRESH_LOADER = if [ $(DESTINATION) = /usr/local ] && [ "$$(id -u)" = 0 ]; then \
	PATH=$$PATH:/sbin ldconfig || true; fi

.PHONY: install install-manuals install-completions uninstall dist deb

install: all install-manuals install-completions ## Install under PREFIX
	$(INSTALL) -D -t $(DESTINATION)/bin $(BUILD)/phasetrace
	$(INSTALL) -D -t $(DESTINATION)/lib -m 644 $(BUILD)/libphasetrace*.so
	$(INSTALL) -D -t $(DESTINATION)/include -m 644 preload/include/phasetrace.h
	@$(call install_output,sed 's/@VERSION@/$(VERSION)/' \
		scripts/phasetrace.pc.in,lib/pkgconfig/phasetrace.pc)
	@$(REFRESH_LOADER)

install-manuals:
	@if command -v $(SCDOC) >/dev/null; then \
		$(foreach page,$(MANUALS),$(call install_output,$(SCDOC) \
			<docs/man/$(page).scd,$(call manual_path,$(page))) &&) true; \
	else \
		echo 'The manual pages are left out: $(SCDOC) is not installed.' >&2; \
	fi

install-completions: all
	@if $(BUILD)/phasetrace --version >/dev/null 2>&1; then \
		$(foreach name,$(SHELLS),$(call install_output,$(BUILD)/phasetrace \
			completions $(name),$(COMPLETION_$(name))) &&) true; \
	else \
		echo 'Completions are left out: phasetrace does not run here.' >&2; \
	fi

uninstall: ## Remove what install put under PREFIX
	@rm -fv $(addprefix $(DESTINATION)/,bin/phasetrace lib/libphasetrace.so \
		lib/libphasetrace32.so lib/libphasetrace-*.so include/phasetrace.h \
		lib/pkgconfig/phasetrace.pc \
		$(foreach page,$(MANUALS),$(call manual_path,$(page))) \
		$(foreach name,$(SHELLS),$(COMPLETION_$(name))))
	@$(REFRESH_LOADER)

dist: ## Make a source archive in build/
	@mkdir -p $(BUILD)
	scripts/archive $(RELEASE) $(BUILD)/$(RELEASE).tar.gz

deb: all ## Make a Debian package in build/
	stage=$$(mktemp -d) && trap 'rm -rf "$$stage"' EXIT && chmod 755 "$$stage" && \
		$(MAKE) -o all install DESTDIR="$$stage" PREFIX=/usr \
			COMPLETION_zsh=share/zsh/vendor-completions/_phasetrace && \
		scripts/deb $(VERSION) "$$stage" $(BUILD)
