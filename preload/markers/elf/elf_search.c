/* Finds functions by name in the GNU hash table, or by glob in one scan. */

#include "markers/elf/elf_file.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/param.h>

enum {
	PATTERNS_PER_PASS = 16,
	/* Names are scattered over megabytes: prefetch this far ahead. */
	LOOK_AHEAD = 16,
};

/* A pattern, with cheap tests that reject most names before fnmatch runs. */
struct filter {
	const char *pattern;
	size_t prefix_length;
	uint64_t head, head_mask; /* the first bytes of that prefix */
	char needle[32]; /* the longest literal part after the prefix */
	size_t anchor;   /* the needle's first capital letter, or 0 */
};

struct symbol_table {
	const Elf64_Sym *symbols;
	size_t count;
	const char *names;
	size_t names_size;
	bool exported;
};

struct elf_search {
	const struct elf_file *file;
	struct filter filters[PATTERNS_PER_PASS];
	size_t first; /* the index of filters[0] among all patterns */
	size_t count;
	bool has_globs;
	elf_visitor *visit;
	void *context;
};

static struct filter filter_of(const char *pattern)
{
	struct filter filter = { .pattern = pattern,
		                 .prefix_length = strcspn(pattern, WILDCARDS) };
	const char *part = pattern + filter.prefix_length;
	size_t head_size = MIN(filter.prefix_length, sizeof filter.head);

	memcpy(&filter.head, pattern, head_size);
	memset(&filter.head_mask, UINT8_MAX, head_size);
	while (*part && *part++ != '[') {
		size_t length = strcspn(part, WILDCARDS);
		size_t kept = strnlen(part, sizeof filter.needle - 1);

		kept = MIN(kept, length);
		if (kept > strlen(filter.needle))
			*(char *)mempcpy(filter.needle, part, kept) = '\0';
		part += length;
	}
	filter.anchor = strcspn(filter.needle, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
	if (!filter.needle[filter.anchor])
		filter.anchor = 0;
	return filter;
}

/* Capitals are rare in symbols. On so short a text, strstr's set-up costs most.
 */
static bool has_needle(const struct filter *filter, const char *text)
{
	const char *needle = filter->needle;
	size_t anchor = filter->anchor;

	if (anchor == 0)
		return strstr(text, needle);
	for (const char *at = text; (at = strchr(at, needle[anchor])); at++) {
		if ((size_t)(at - text) >= anchor &&
		    at[-1] == needle[anchor - 1] &&
		    strncmp(at - anchor, needle, strlen(needle)) == 0)
			return true;
	}
	return false;
}

static bool passes(const struct filter *filter, const char *name)
{
	size_t prefix = filter->prefix_length;

	if (strncmp(name, filter->pattern, prefix) != 0)
		return false;
	if (!filter->pattern[prefix])
		return !name[prefix];
	return has_needle(filter, name + prefix) &&
	       fnmatch(filter->pattern, name, FNM_NOESCAPE) == 0;
}

/* A .cold or .warm part is entered by a jump, and is not a function. */
static bool is_split_part(const char *name)
{
	return strstr(name, ".cold") || strstr(name, ".warm");
}

static bool is_function(const struct symbol_table *table,
                        const Elf64_Sym *symbol)
{
	unsigned type = ELF64_ST_TYPE(symbol->st_info);

	return (type == STT_FUNC || type == STT_GNU_IFUNC) &&
	       symbol->st_shndx != SHN_UNDEF &&
	       symbol->st_name < table->names_size;
}

/* Returns false if the visitor stops the search. */
static bool try_symbol(const struct elf_search *search,
                       const struct symbol_table *table,
                       const Elf64_Sym *symbol, size_t pattern)
{
	const char *name = table->names + symbol->st_name;

	if (!passes(&search->filters[pattern], name) || is_split_part(name))
		return true;

	struct elf_function function = {
		name,
		symbol->st_value,
		symbol->st_size,
		ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC,
		table->exported,
	};
	return search->visit(&function, search->first + pattern,
	                     search->context);
}

/* The first 8 bytes at a name. They may run past the end of a short name. */
static uint64_t head_of(const struct symbol_table *table,
                        const Elf64_Sym *symbol)
{
	const char *name = table->names + symbol->st_name;
	size_t left = table->names_size - symbol->st_name;
	uint64_t head = 0;

	if (left >= sizeof head)
		memcpy(&head, name, sizeof head);
	else
		memcpy(&head, name, left);
	return head;
}

static bool scan(const struct elf_search *search,
                 const struct symbol_table *table)
{
	for (size_t i = 0; i < table->count; i++) {
		const Elf64_Sym *symbol = &table->symbols[i];

		if (i + LOOK_AHEAD < table->count &&
		    is_function(table, symbol + LOOK_AHEAD))
			__builtin_prefetch(table->names +
			                   symbol[LOOK_AHEAD].st_name);
		if (!is_function(table, symbol))
			continue;

		uint64_t head = head_of(table, symbol);
		for (size_t pattern = 0; pattern < search->count; pattern++) {
			const struct filter *filter = &search->filters[pattern];

			if ((head & filter->head_mask) == filter->head &&
			    !try_symbol(search, table, symbol, pattern))
				return false;
		}
	}
	return true;
}

static const Elf64_Shdr *section_of_type(const struct elf_file *file,
                                         uint32_t type)
{
	for (size_t i = 0; i < file->section_count; i++) {
		const Elf64_Shdr *section = &file->sections[i];

		if (section->sh_type == type && section->sh_offset % 8 == 0 &&
		    elf_bytes(file, section->sh_offset, section->sh_size))
			return section;
	}
	return NULL;
}

/* Empty if the file has none, or a damaged one. */
static struct symbol_table table_of_type(const struct elf_file *file,
                                         uint32_t type)
{
	const Elf64_Shdr *section = section_of_type(file, type);

	if (!section || section->sh_link >= file->section_count)
		return (struct symbol_table){ 0 };

	const Elf64_Shdr *strings = &file->sections[section->sh_link];
	const char *names =
		elf_bytes(file, strings->sh_offset, strings->sh_size);
	if (!names || strings->sh_size == 0 || names[strings->sh_size - 1])
		return (struct symbol_table){ 0 };
	return (struct symbol_table){
		(const Elf64_Sym *)(file->data + section->sh_offset),
		section->sh_size / sizeof(Elf64_Sym),
		names,
		strings->sh_size,
		type == SHT_DYNSYM,
	};
}

struct gnu_hash {
	const uint32_t *buckets;
	uint32_t bucket_count;
	const uint32_t *chains;
	size_t chain_count;
	uint32_t first_symbol;
};

/* The section is a four-word header, a Bloom filter, buckets and chains. */
static bool find_hash(const struct elf_file *file, struct gnu_hash *hash)
{
	const Elf64_Shdr *section = section_of_type(file, SHT_GNU_HASH);

	if (!section || section->sh_size < 4 * sizeof(uint32_t))
		return false;

	const uint32_t *words = (const void *)(file->data + section->sh_offset);
	size_t count = section->sh_size / sizeof *words;
	size_t buckets = 4 + 2 * (size_t)words[2], chains = buckets + words[0];
	if (words[0] == 0 || chains > count)
		return false;
	*hash = (struct gnu_hash){ words + buckets, words[0], words + chains,
		                   count - chains, words[1] };
	return true;
}

static bool look_up(const struct elf_search *search,
                    const struct symbol_table *table,
                    const struct gnu_hash *hash, size_t pattern)
{
	uint32_t key = 5381;

	for (const char *at = search->filters[pattern].pattern; *at; at++)
		key = key * 33 + (unsigned char)*at;
	for (size_t i = hash->buckets[key % hash->bucket_count];
	     i < table->count && i - hash->first_symbol < hash->chain_count;
	     i++) {
		if (is_function(table, &table->symbols[i]) &&
		    !try_symbol(search, table, &table->symbols[i], pattern))
			return false;
		if (hash->chains[i - hash->first_symbol] & 1)
			break;
	}
	return true;
}

static bool search_exports(const struct elf_search *search)
{
	struct symbol_table table = table_of_type(search->file, SHT_DYNSYM);
	struct gnu_hash hash;

	if (search->has_globs || !find_hash(search->file, &hash))
		return scan(search, &table);
	for (size_t pattern = 0; pattern < search->count; pattern++) {
		if (!look_up(search, &table, &hash, pattern))
			return false;
	}
	return true;
}

bool elf_functions_each(const struct elf_file *file,
                        const char *const *patterns, size_t count,
                        elf_visitor *visit, void *context)
{
	struct elf_search search = { .file = file,
		                     .visit = visit,
		                     .context = context };
	struct symbol_table all = table_of_type(file, SHT_SYMTAB);

	for (; search.first < count; search.first += search.count) {
		search.count = 0;
		search.has_globs = false;
		while (search.count < PATTERNS_PER_PASS &&
		       search.first + search.count < count) {
			const char *pattern =
				patterns[search.first + search.count];

			search.filters[search.count++] = filter_of(pattern);
			search.has_globs |= strpbrk(pattern, WILDCARDS) != NULL;
		}
		if (!search_exports(&search) || !scan(&search, &all))
			return false;
	}
	return true;
}
