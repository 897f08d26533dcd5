# The seeds of each importer's target are its fixtures, decompressed.

PROFILE_FIXTURES := tests/fixtures/profiles
PROFILE_FORMATS := $(notdir $(wildcard $(PROFILE_FIXTURES)/*))

FUZZ_SEEDS_any_profile := $(PROFILE_FIXTURES)
$(foreach format,$(PROFILE_FORMATS), \
	$(eval FUZZ_SEEDS_$(format) := $(BUILD)/fuzz/seeds/$(format)) \
	$(eval fuzz-$(format): $(BUILD)/fuzz/seeds/$(format)))

$(BUILD)/fuzz/seeds/%: $(PROFILE_FIXTURES)/%
	@rm -rf $@ && mkdir -p $@
	for file in $</*; do gzip -cdf $$file >$@/$$(basename $$file .gz); done
