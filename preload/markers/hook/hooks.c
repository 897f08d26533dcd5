#include "markers/hook/hooks.h"

#include "markers/base/output.h"
#include "markers/elf/objects.h"
#include "markers/fastpath/dispatch.h"
#include "markers/hook/code_memory.h"
#include "markers/hook/hookable.h"
#include "markers/hook/plt.h"

#include <string.h>
#include <sys/mman.h>

#define NO_MEMORY "there is no memory or address space for a hook"
#define NOT_WRITABLE "the system does not let its code be changed"

enum {
	MAX_ROWS = 64
};

static struct arena arena;
static struct table sites; /* by the function's address */
static bool is_batching;

static int protection_of(const Elf64_Phdr *segment)
{
	return PROT_EXEC | (segment->p_flags & PF_R ? PROT_READ : 0) |
	       (segment->p_flags & PF_W ? PROT_WRITE : 0);
}

/* Uses one atomic store if it can, since another thread may run the code. */
static void write_jump(uintptr_t entry, const struct entry_patch *patch)
{
	uintptr_t offset = entry % sizeof(uint64_t);
	uint64_t *word = (uint64_t *)(entry - offset), value = *word;

	if (offset + JUMP_SIZE > sizeof value) {
		__builtin_memcpy((void *)entry, patch->jump, JUMP_SIZE);
		return;
	}
	__builtin_memcpy((char *)&value + offset, patch->jump, JUMP_SIZE);
	__atomic_store_n(word, value, __ATOMIC_RELEASE);
}

static void apply_patch(struct site *site, uintptr_t entry, uint8_t *slot,
                        const struct entry_patch *patch)
{
	stub_write(slot, site);
	memcpy(slot + STUB_SIZE, patch->trampoline, sizeof patch->trampoline);
	site->original = slot + STUB_SIZE;
	code_slot_keep(slot);
	write_jump(entry, patch);
	__builtin___clear_cache((char *)entry, (char *)entry + JUMP_SIZE);
}

static const char *patch_entry(struct site *site, const struct symbol *symbol)
{
	const struct object *object = symbol->object;
	uintptr_t entry = (uintptr_t)symbol->address;
	/* Nothing between the object's start and the entry is free. */
	uint8_t *slot = code_slot_near(
		object->bias + object_segment(object, PT_LOAD)->p_vaddr);
	struct entry_patch patch;

	if (!slot)
		return "no memory near it can hold a hook";

	const char *reason = why_unpatchable(&object->file, symbol->function,
	                                     entry, (uintptr_t)slot, &patch);
	if (reason && reason == patching_prepare())
		note("%s, so most phases and markers are missing.", reason);
	if (reason)
		return reason;

	const Elf64_Phdr *segment =
		elf_code_segment(&object->file, symbol->function->address);
	if (!code_unprotect(object->bias + segment->p_vaddr, segment->p_filesz,
	                    protection_of(segment)))
		return NOT_WRITABLE;
	apply_patch(site, entry, slot, &patch);
	return NULL;
}

/* In the middle of a dlopen, the loader has yet to fill some GOTs. */
static void redirect_slots(struct site *site, const struct symbol *symbol)
{
	void *target = objects_loading ? NULL : plt_target(symbol);

	if (!target)
		return;
	if (!site->stub) {
		site->stub = code_slot_near((uintptr_t)hook_thunk);
		if (!site->stub)
			return;
		stub_write(site->stub, site);
		site->original = target;
		code_slot_keep(site->stub);
	}
	site->is_hooked |= plt_redirect(symbol->name, target, site->stub);
}

/* Patches the entry once. If that fails, redirects the PLT for each alias. */
static struct site *site_of(const struct symbol *symbol)
{
	struct site *site = table_get(&sites, (uintptr_t)symbol->address);

	if (!site || site->object->is_gone) {
		site = arena_alloc(&arena, sizeof *site);
		if (!site ||
		    !table_put(&sites, (uintptr_t)symbol->address, site))
			return NULL;
		site->object = symbol->object;
		site->is_wrapper = symbol->object->is_preload;
		site->unpatched = patch_entry(site, symbol);
		site->is_hooked = !site->unpatched;
	}
	if (site->unpatched)
		redirect_slots(site, symbol);
	return site;
}

/* If two uses have the same phase name, only the first records the phase. */
static bool add_use(struct site *site, struct use wanted)
{
	struct use **link = &site->uses;

	for (; *link; link = &(*link)->next) {
		const struct use *use = *link;

		if (use->hook == wanted.hook && use->marker == wanted.marker)
			return true;
		if (use->name.text && use->name.hash == wanted.name.hash)
			wanted.name.text = NULL;
	}

	struct use *use = arena_alloc(&arena, sizeof *use);
	if (!use)
		return false;
	*use = wanted;
	__atomic_store_n(link, use, __ATOMIC_RELEASE);
	return true;
}

static const char *use_symbol(const struct symbol *symbol, struct use use,
                              const char **unpatched)
{
	const char *reason = use.hook && use.hook->entry_only
	                             ? NULL
	                             : why_unhookable(&symbol->object->file,
	                                              symbol->function);
	if (reason)
		return reason;

	struct site *site = site_of(symbol);
	if (!site)
		return NO_MEMORY;
	if (!site->is_hooked)
		return site->unpatched;
	*unpatched = site->unpatched;
	return add_use(site, use) ? NULL : NO_MEMORY;
}

const char *hook_symbol(const struct symbol *symbol, const struct hook *row,
                        const char **unpatched)
{
	struct use use = { .hook = row, .marker = NO_MARKER };

	if (row->phase)
		use.name = name_of(row->phase, SIZE_MAX);
	return use_symbol(symbol, use, unpatched);
}

const char *hook_marker(const struct symbol *symbol, size_t marker,
                        const char *label, const char **unpatched)
{
	struct use use = { .marker = marker,
		           .symbol = name_of(symbol->name, SIZE_MAX).hash };

	if (!label)
		label = arena_copy(&arena, symbol->name, strlen(symbol->name));
	if (!label)
		return NO_MEMORY;
	use.name = name_of(label, SIZE_MAX);
	return use_symbol(symbol, use, unpatched);
}

bool hook_empty_function(uintptr_t entry, const struct hook *row)
{
	struct site *site = arena_alloc(&arena, sizeof *site);
	uint8_t *slot = code_slot_near(entry);
	struct entry_patch patch;
	bool hooked = site && slot &&
	              empty_patch_plan(entry, (uintptr_t)slot, &patch) &&
	              add_use(site, (struct use){ .hook = row,
	                                          .marker = NO_MARKER }) &&
	              code_unprotect(entry, JUMP_SIZE, PROT_READ | PROT_EXEC);

	if (hooked)
		apply_patch(site, entry, slot, &patch);
	code_protect();
	return hooked;
}

void hooks_search(const char *objects, const char *const *patterns,
                  size_t count, symbol_visitor *visit, void *context)
{
	symbols_each(objects, patterns, count, visit, context);
	if (!is_batching)
		code_protect();
}

void hooks_batch(void (*install)(void))
{
	is_batching = true;
	symbols_keep_files(true);
	install();
	symbols_keep_files(false);
	is_batching = false;
	code_protect();
}

struct installation {
	const struct hook *rows;
	bool is_one_name;
	uint64_t hooked; /* a bit for each row */
};

/* Stops at an exported match of a single name, to avoid scanning .symtab. */
static bool install_row(const struct symbol *symbol, size_t row, void *data)
{
	struct installation *installation = data;
	const char *unpatched;

	if (!hook_symbol(symbol, &installation->rows[row], &unpatched))
		installation->hooked |= UINT64_C(1) << row;
	return !(installation->is_one_name && installation->hooked &&
	         symbol->function->exported);
}

bool hooks_install(const char *objects, const struct hook *rows, size_t count)
{
	struct installation installation = {
		.rows = rows,
		.is_one_name = count == 1 && !strpbrk(rows->pattern, WILDCARDS)
	};
	const char *patterns[MAX_ROWS];

	if (count > MAX_ROWS)
		return false;
	for (size_t row = 0; row < count; row++)
		patterns[row] = rows[row].pattern;
	hooks_search(objects, patterns, count, install_row, &installation);
	return (size_t)__builtin_popcountll(installation.hooked) == count;
}
