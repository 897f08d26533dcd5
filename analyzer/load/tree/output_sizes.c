#include "load/tree/output_sizes.h"

#include "base/text.h"
#include "io/disk_budget.h"
#include "model/classify/command_line.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

/* Reads only the section headers and their names. */
static int64_t sum_debug_sections(Elf *elf, int64_t file_bytes)
{
	size_t count, names;
	GElf_Shdr header;
	uint64_t bytes = 0;

	if (elf_getshdrnum(elf, &count) != 0 ||
	    !disk_budget_take(count * sizeof header) ||
	    elf_getshdrstrndx(elf, &names) != 0 ||
	    !gelf_getshdr(elf_getscn(elf, names), &header) ||
	    !disk_budget_take(header.sh_size))
		return UNKNOWN;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, &header) &&
		    header.sh_type != SHT_NOBITS &&
		    text_starts(elf_strptr(elf, names, header.sh_name) ?: "",
		                ".debug_"))
			bytes += MIN(header.sh_size,
			             (uint64_t)file_bytes - bytes);
	}
	return (int64_t)bytes;
}

/* UNKNOWN unless it is an ELF file. */
static int64_t debug_bytes_of(const char *path, int64_t file_bytes)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0)
		return UNKNOWN;

	elf_version(EV_CURRENT);
	Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
	int64_t bytes = elf_kind(elf) == ELF_K_ELF
	                        ? sum_debug_sections(elf, file_bytes)
	                        : UNKNOWN;
	elf_end(elf);
	close(fd);
	return bytes;
}

void add_output_sizes(struct run *run, struct tree_reader *tree)
{
	struct command_line line = { 0 };

	FOR_EACH (process, &run->processes) {
		if (process->role != ROLE_LINK || process->forked ||
		    !process->cwd)
			continue;
		command_line_read(&line, process);

		const char *output = command_line_first(&line, FILE_OUTPUT);
		if (!output)
			continue;

		struct tree_file file = tree_find(tree, process->cwd, output);
		if (file.size <= 0 ||
		    dated_before(tree, file.modified_ns, process->start_ns) ||
		    dated_after(tree, file.modified_ns, process->end_ns))
			continue;

		struct process_extra *extra =
			run_process_extra(run, process_id(run, process));
		extra->output_bytes = file.size;
		extra->debug_bytes = debug_bytes_of(tree->path.data, file.size);
	}
	command_line_release(&line);
}
