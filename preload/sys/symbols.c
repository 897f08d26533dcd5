#include "sys/symbols.h"

#include "sys/bytes.h"

#include <link.h>

enum {
	HIDDEN_VERSION = 0x8000
};

/* The loader's list of objects, as glibc and musl offer it to debuggers. */
extern struct r_debug _r_debug __attribute__((weak));
extern struct r_debug *_dl_debug_addr __attribute__((weak));

extern ElfW(Dyn) _DYNAMIC[] __attribute__((visibility("hidden")));

/* Objects after `last` came from dlopen, and may be unloaded at any time. */
static const struct link_map *first, *ours, *last;
static bool preloaded;

struct dynamic_tables {
	const ElfW(Sym) * symbols;
	const char *names;
	const ElfW(Half) * versions;
	const uint32_t *gnu_hash;
	const uint32_t *sysv_hash;
};

struct lookup {
	const char *name;
	enum symbol_version version;
	const ElfW(Sym) * found;
};

static struct dynamic_tables tables_of(const struct link_map *object)
{
	struct dynamic_tables tables = { 0 };

	for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag;
	     entry++) {
		/* Only some loaders relocate these, and none in the vDSO. */
		ElfW(Addr) address = entry->d_un.d_ptr;
		if (address < object->l_addr)
			address += object->l_addr;

		if (entry->d_tag == DT_SYMTAB)
			tables.symbols = (const void *)address;
		else if (entry->d_tag == DT_STRTAB)
			tables.names = (const void *)address;
		else if (entry->d_tag == DT_VERSYM)
			tables.versions = (const void *)address;
		else if (entry->d_tag == DT_GNU_HASH)
			tables.gnu_hash = (const void *)address;
		else if (entry->d_tag == DT_HASH)
			tables.sysv_hash = (const void *)address;
	}
	return tables;
}

static void check_symbol(struct lookup *lookup,
                         const struct dynamic_tables *tables, uint32_t index)
{
	const ElfW(Sym) *symbol = &tables->symbols[index];
	if (symbol->st_shndx == SHN_UNDEF ||
	    ELF32_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ||
	    !same_text(tables->names + symbol->st_name, lookup->name))
		return;

	bool compat =
		tables->versions && tables->versions[index] & HIDDEN_VERSION;
	if (!lookup->found || compat == (lookup->version == COMPAT_VERSION))
		lookup->found = symbol;
}

static void search_gnu_hash(struct lookup *lookup,
                            const struct dynamic_tables *tables)
{
	const uint32_t *header = tables->gnu_hash;
	uint32_t bucket_count = header[0], first_hashed = header[1];
	const ElfW(Addr) *filter = (const void *)&header[4];
	const uint32_t *buckets = (const void *)&filter[header[2]];
	const uint32_t *hashes = &buckets[bucket_count];

	uint32_t hash = 5381;
	for (const char *next = lookup->name; *next; next++)
		hash = hash * 33 + (unsigned char)*next;

	uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0;
	for (; index; index++) {
		/* The low bit marks the end of the bucket. */
		uint32_t entry = hashes[index - first_hashed];
		if ((entry | 1) == (hash | 1))
			check_symbol(lookup, tables, index);
		if (entry & 1)
			break;
	}
}

static void *symbol_in(const struct link_map *object, const char *name,
                       enum symbol_version version)
{
	struct lookup lookup = { name, version, NULL };
	struct dynamic_tables tables = tables_of(object);

	if (!tables.symbols || !tables.names)
		return NULL;
	if (tables.gnu_hash) {
		search_gnu_hash(&lookup, &tables);
	} else if (tables.sysv_hash) {
		/* Rare enough to be searched the slow way. */
		for (uint32_t index = 1; index < tables.sysv_hash[1]; index++)
			check_symbol(&lookup, &tables, index);
	}
	return lookup.found ? (void *)(object->l_addr + lookup.found->st_value)
	                    : NULL;
}

static void *symbol_from(const struct link_map *object, const char *name,
                         enum symbol_version version)
{
	for (; object; object = object == last ? NULL : object->l_next) {
		void *address = object == ours
		                        ? NULL
		                        : symbol_in(object, name, version);
		if (address)
			return address;
	}
	return NULL;
}

bool libc_is_glibc(void)
{
	return !&_dl_debug_addr;
}

bool symbols_start(void)
{
	const struct r_debug *loader =
		libc_is_glibc() ? &_r_debug : _dl_debug_addr;
	const struct link_map *object = first = loader ? loader->r_map : NULL;

	for (; object; object = object->l_next) {
		if (object->l_ld == _DYNAMIC)
			ours = object;
		if (!object->l_next)
			last = object;
	}
	preloaded = symbol_from(ours, "_exit", DEFAULT_VERSION) != NULL;
	return preloaded;
}

void *symbol_after_us(const char *name, enum symbol_version version)
{
	return symbol_from(preloaded ? ours : first, name, version);
}

void *symbol_anywhere(const char *name)
{
	return symbol_from(first, name, DEFAULT_VERSION);
}

const char *loaded_path(void)
{
	return ours ? ours->l_name : "";
}
