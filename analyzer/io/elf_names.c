#include "io/elf_names.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/memory.h"
#include "io/demangle.h"
#include "io/disk_budget.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEBUG_DIR "/usr/lib/debug/.build-id/"

struct symbol_search {
	struct named_address *addresses;
	size_t count;
	struct pool *names;
};

static bool notes_hold_id(Elf_Data *notes, const struct elf_build *build)
{
	GElf_Nhdr note;
	size_t at = 0, name, id;

	while (notes && (at = gelf_getnote(notes, at, &note, &name, &id))) {
		if (note.n_type == NT_GNU_BUILD_ID &&
		    note.n_descsz >= build->id_size &&
		    memcmp((char *)notes->d_buf + id, build->id,
		           build->id_size) == 0)
			return true;
	}
	return false;
}

static bool is_build(Elf *elf, const struct stat *status,
                     const struct elf_build *build)
{
	GElf_Shdr header;

	if (build->id_size == 0)
		return (uint64_t)clock_ns(status->st_mtim) ==
		       build->modified_ns;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, &header) &&
		    header.sh_type == SHT_NOTE &&
		    disk_budget_take(header.sh_size) &&
		    notes_hold_id(elf_getdata(section, NULL), build))
			return true;
	}
	return false;
}

static size_t first_from(const struct symbol_search *search, uint64_t address)
{
	size_t low = 0, high = search->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (search->addresses[middle].address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Demangles a symbol, without its version or a suffix such as .cold. */
static const char *source_name(struct pool *names, const char *symbol)
{
	static const char *const marks[] = {
		"@",      ".cold",       ".warm",  ".part.",
		".isra.", ".constprop.", ".llvm.", ".lto_priv.",
	};
	char *bare = duplicate(symbol);

	for (size_t i = 0; i < COUNT_OF(marks); i++) {
		char *mark = strstr(bare, marks[i]);

		if (mark && mark != bare)
			*mark = '\0';
	}

	char *demangled = demangle(bare);
	const char *name = pool_intern(names, demangled);
	free(demangled);
	free(bare);
	return name;
}

/* Among aliases, the public name has the fewest leading underscores. */
static void offer_name(struct named_address *wanted, const char *name)
{
	if (!wanted->name || strspn(name, "_") < strspn(wanted->name, "_"))
		wanted->name = name;
}

static void try_symbol(const struct symbol_search *search, Elf *elf,
                       size_t strings, const GElf_Sym *symbol)
{
	const char *name = NULL;

	for (size_t i = first_from(search, symbol->st_value);
	     i < search->count &&
	     search->addresses[i].address - symbol->st_value < symbol->st_size;
	     i++) {
		if (!name) {
			const char *text =
				elf_strptr(elf, strings, symbol->st_name);

			if (!text || !*text)
				return;
			name = source_name(search->names, text);
		}
		offer_name(&search->addresses[i], name);
	}
}

/* Returns false if the table is over the budget. */
static bool search_table(const struct symbol_search *search, Elf *elf,
                         Elf_Scn *section)
{
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!gelf_getshdr(section, &header) ||
	    (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
		return true;
	if (!disk_budget_take(header.sh_size))
		return false;

	Elf_Data *table = elf_getdata(section, NULL);
	for (int i = 0; table && gelf_getsym(table, i, &symbol); i++) {
		if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
		    symbol.st_shndx != SHN_UNDEF)
			try_symbol(search, elf, header.sh_link, &symbol);
	}
	return true;
}

/* The path comes from a trace, so a device or a pipe is not even opened. */
static bool search_file(const struct symbol_search *search, const char *path,
                        const struct elf_build *build)
{
	struct stat status;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return false;

	int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (file < 0)
		return false;

	Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
	size_t sections;
	bool right = elf_kind(elf) == ELF_K_ELF &&
	             elf_getshdrnum(elf, &sections) == 0 &&
	             disk_budget_take(sections * sizeof(GElf_Shdr)) &&
	             is_build(elf, &status, build);
	for (Elf_Scn *section = NULL;
	     right && (section = elf_nextscn(elf, section));)
		right = search_table(search, elf, section);
	elf_end(elf);
	close(file);
	return right;
}

static bool search_debug_file(const struct symbol_search *search,
                              const struct elf_build *build)
{
	struct buffer path = { 0 };

	if (build->id_size == 0)
		return false;
	buffer_format(&path, DEBUG_DIR "%02x/", build->id[0]);
	for (size_t i = 1; i < build->id_size; i++)
		buffer_format(&path, "%02x", build->id[i]);
	buffer_add_text(&path, ".debug");

	bool found = search_file(search, buffer_text(&path), build);
	buffer_release(&path);
	return found;
}

bool elf_name_addresses(const struct elf_build *build,
                        struct named_address *addresses, size_t count,
                        struct pool *names)
{
	struct symbol_search search = { addresses, count, names };

	elf_version(EV_CURRENT);
	bool found = search_file(&search, build->path, build);
	return search_debug_file(&search, build) || found;
}
