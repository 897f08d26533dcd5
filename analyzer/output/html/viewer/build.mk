# Embeds the HTML page in the command, as the bytes before and after its data.

VIEWER := analyzer/output/html/viewer

# Each module comes after those that it imports.
VIEWER_MODULES := $(patsubst %,$(VIEWER)/%.js,dom format data theme rows \
	viewport crosses painter memory curves arrows gestures chart overview \
	job_rows facts dependencies why job_panel panels query search \
	table_content tables findings summary address main)
VIEWER_STYLES := $(VIEWER)/theme.css $(VIEWER)/layout.css

GENERATED += $(BUILD)/generated/page_before_data.inc \
	$(BUILD)/generated/page_after_data.inc

# The modules become one script, so an import must fit on one line, and names
# at their top level must differ.
$(BUILD)/generated/page.js: $(VIEWER_MODULES) $(VIEWER)/build.mk
	@mkdir -p $(@D)
	sed -e '/^import .*;$$/d' -e 's/^export //' $(VIEWER_MODULES) >$@

$(BUILD)/generated/page.html: $(VIEWER)/page.html $(VIEWER_STYLES) \
		$(BUILD)/generated/page.js
	sed $(foreach style,$(VIEWER_STYLES),-e '/^<style>$$/r $(style)') \
		-e '/^<script type="module">$$/r $(@D)/page.js' $< >$@

VIEWER_DATA := /^<script type="application\/json" id="data">$$/
VIEWER_BYTES := od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'

$(BUILD)/generated/page_before_data.inc: $(BUILD)/generated/page.html
	sed '$(VIEWER_DATA)q' $< | $(VIEWER_BYTES) >$@

$(BUILD)/generated/page_after_data.inc: $(BUILD)/generated/page.html
	sed '1,$(VIEWER_DATA)d' $< | $(VIEWER_BYTES) >$@
