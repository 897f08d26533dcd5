/*
 * GNU ld, whose stages are functions of libbfd. A linker without those symbols
 * is asked for its own statistics instead.
 */

#include "markers/base/host.h"
#include "markers/presets/arguments.h"
#include "markers/presets/capture.h"
#include "markers/presets/gold.h"
#include "markers/presets/preset.h"

#include <string.h>

enum {
	FINAL_LINK,
	WRITE_HEADERS,
};

static struct part stages[] = {
	[FINAL_LINK] = { .hooks = HOOKS(
				 STAGE("bfd_elf_final_link", "final link"),
				 STAGE("_bfd_elf_final_link", "final link")) },
	[WRITE_HEADERS] = { .hooks = HOOKS(
				    STAGE("_bfd_elf_write_object_contents",
	                                  "write headers")) },
	{ .hooks = HOOKS(STAGE("bfd_elf_link_add_symbols", "add symbols")),
	  .implied_by = &stages[FINAL_LINK] },
	{ .hooks = HOOKS(
		  STAGE("bfd_elf_gc_sections", "remove unused sections")) },
	{ .hooks = HOOKS(STAGE("bfd_link_check_relocs", "check relocations")) },
	{ .hooks = HOOKS(STAGE("_bfd_elf_merge_sections", "merge sections"),
	                 STAGE("bfd_merge_sections", "merge sections")) },
	{ .hooks = HOOKS(STAGE("bfd_elf_size_dynamic_sections",
	                       "size dynamic sections")) },
	{ .hooks = HOOKS(STAGE("bfd_elf_discard_info", "edit unwind tables")) },
};

static void getenv_entered(struct call *call);
static void getenv_left(struct call *call);

/* Answering getenv leaves the environment, which LTO's tools inherit, alone. */
static struct part statistics = {
	.what = "the stages",
	.hooks = HOOKS({ .pattern = "getenv",
	                 .enter = getenv_entered,
	                 .leave = getenv_left },
	               CAPTURE_HOOK("fopen"), CAPTURE_HOOK("fopen64")),
};

static bool knows_statistics;

static void getenv_entered(struct call *call)
{
	call->scratch = strcmp(call_pointer(call, 0), "LD_STATS") == 0;
}

static void getenv_left(struct call *call)
{
	if (!call->scratch || !call->result || !part_works(&statistics))
		return;
	knows_statistics = true;
	if (*call->result)
		part_fail(&statistics,
		          "it is stripped, and LD_STATS already names a file: "
		          "pass that file after this trace");
	else
		*call->result = (uintptr_t)CAPTURE_PATH;
}

/* Options may be abbreviated, and may have one dash or two. */
static void start_statistics(void)
{
	if (arguments_match(host->argv, "-M*") ||
	    arguments_match(host->argv, "--M*") ||
	    arguments_match(host->argv, "-*print-m*"))
		part_fail(&statistics,
		          "it is stripped, and LD_STATS would change the link "
		          "map that it was asked for");
	else if (arguments_match(host->argv, "-*-stats*") ||
	         arguments_match(host->argv, "-stats*"))
		part_fail(&statistics, "it is stripped, and its command has a "
		                       "--stats option of its own");
	else
		capture_start(&statistics);
}

static void start(void)
{
	const char *bfd = object_find("libbfd*") ? "libbfd*" : PROGRAM_OBJECT;

	gold_plugin_watch();
	if (symbol_find(bfd, "bfd_openw"))
		parts_start(bfd, stages, COUNT_OF(stages));
	else
		start_statistics();
}

static void finish(void)
{
	if (part_works(&statistics) && !knows_statistics)
		part_fail(&statistics,
		          "it has neither libbfd's symbols nor LD_STATS, which "
		          "came with binutils 2.45");
	capture_finish();
}

const struct preset preset_bfd = {
	.start = start,
	.finish = finish,
};
