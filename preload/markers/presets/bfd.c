/* GNU ld, whose stages are functions of libbfd. */

#include "markers/presets/gold.h"
#include "markers/presets/preset.h"

static const struct hook final_link = {
	.pattern = "bfd_elf_final_link",
	.phase = "final link",
};

static const struct hook other_stages[] = {
	{ .pattern = "bfd_elf_link_add_symbols", .phase = "add symbols" },
	{ .pattern = "bfd_elf_gc_sections", .phase = "remove unused sections" },
	{ .pattern = "bfd_link_check_relocs", .phase = "check relocations" },
	{ .pattern = "_bfd_elf_merge_sections", .phase = "merge sections" },
	{ .pattern = "bfd_elf_size_dynamic_sections",
	  .phase = "size dynamic sections" },
	{ .pattern = "bfd_elf_discard_info", .phase = "edit unwind tables" },
	{ .pattern = "_bfd_elf_write_object_contents",
	  .phase = "write headers" },
};

static const char *start(void)
{
	const char *bfd = object_find("libbfd*") ? "libbfd*" : PROGRAM_OBJECT;

	gold_plugin_watch();
	if (!hooks_install(bfd, &final_link, 1))
		return UNKNOWN_VERSION;
	hooks_install(bfd, other_stages, COUNT_OF(other_stages));
	return NULL;
}

const struct preset preset_bfd = {
	.programs = STRINGS("ld.bfd", "*-ld.bfd", "ld", "*-ld"),
	.start = start,
};
