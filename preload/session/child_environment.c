#include "session/child_environment.h"

#include "session/elf.h"
#include "session/library.h"
#include "sys/pointer_check.h"

struct builder {
	struct child_environment *child;
	char *const *original;
	struct env_scan scan;
	const char *list; /* the value of LD_PRELOAD */
	struct preload_item ours;

	char **entries;
	size_t count;
	size_t change_count;
	char *strings; /* where the next string of our own goes */
};

/* Returns false if there is no memory for the copy. */
static bool start_copy(struct builder *builder, size_t string_size)
{
	struct child_environment *child = builder->child;
	size_t slots = builder->scan.count + COUNT_OF(child->changes) + 1;
	size_t size = slots * sizeof(char *) + string_size;

	builder->entries = child->stack;
	if (size > sizeof child->stack) {
		child->pages = pages_map(size);
		builder->entries = (char **)child->pages.data;
	}
	if (!builder->entries)
		return false;

	builder->strings = (char *)&builder->entries[slots];
	child->envp = builder->entries;
	return true;
}

/* Copies the entries, with `preload` in place of LD_PRELOAD. NULL drops it. */
static void copy_entries(struct builder *builder, char *preload)
{
	/* Copy no more than we counted: other threads may add entries. */
	for (size_t i = 0; builder->original && i < builder->scan.count; i++) {
		char *const *slot = &builder->original[i];
		char *entry = slot == builder->scan.preload ? preload : *slot;

		if (entry && !after_prefix(entry, HANDOFF_PREFIX) &&
		    !after_prefix(entry, SAVED_PREFIX))
			builder->entries[builder->count++] = entry;
	}
	builder->entries[builder->count] = NULL;
}

static void note_change(struct builder *builder, const char *entry)
{
	builder->child->changes[builder->change_count++] = entry;
	builder->child->changes[builder->change_count] = NULL;
}

static void add_entry(struct builder *builder, const char *entry)
{
	builder->entries[builder->count++] = (char *)entry;
	builder->entries[builder->count] = NULL;
	note_change(builder, entry);
}

/* Keeps the string that was just written. */
static char *take_string(struct builder *builder)
{
	char *string = builder->strings;

	builder->strings += length_of(string) + 1;
	return string;
}

/* Removes us from LD_PRELOAD, so that the child's loader does not warn. */
static void remove_library(struct builder *builder)
{
	if (!builder->ours.start ||
	    !start_copy(builder, preload_size(builder->list, NULL)))
		return;

	preload_rewrite(builder->strings, builder->list, NULL);
	copy_entries(builder,
	             builder->ours.has_others ? take_string(builder) : NULL);
}

/* Returns the handoff's flags for the settings that were added. */
static uint32_t add_settings(struct builder *builder,
                             const struct settings *settings)
{
	uint32_t added = 0;

	/* If the caller kept the output, it removed the options on purpose. */
	bool kept_output = builder->scan.settings[SETTING_OUTPUT];

	for (enum setting each = 0; each < SETTING_COUNT; each++) {
		if (kept_output && each != SETTING_VIEW)
			continue;
		if (settings->entries[each] && !builder->scan.settings[each]) {
			add_entry(builder, settings->entries[each]);
			added |= 1U << each;
		}
	}
	return added;
}

/* Returns ADDED_PRELOAD if there was no LD_PRELOAD, or else 0. */
static uint32_t change_preload(struct builder *builder, const char *list,
                               const char *library)
{
	preload_rewrite(builder->strings, list, library);
	char *entry = take_string(builder);

	copy_entries(builder, entry);
	if (!builder->scan.preload) {
		add_entry(builder, entry);
		return ADDED_PRELOAD;
	}
	note_change(builder, entry);
	put_text(put_text(builder->strings, SAVED_PREFIX),
	         *builder->scan.preload);
	add_entry(builder, take_string(builder));
	return 0;
}

static void add_handoff(struct builder *builder, const struct handoff *handoff,
                        size_t visible_count)
{
	handoff_format(builder->strings, handoff);
	char *entry = take_string(builder);

	add_entry(builder, entry);
	/* handoff_hide() wants an even number of entries to remove. */
	if ((builder->count - visible_count) % 2) {
		builder->entries[builder->count++] = entry;
		builder->entries[builder->count] = NULL;
	}
}

static void add_library(struct builder *builder, const struct target *target,
                        const struct settings *settings, struct handoff handoff)
{
	const char *library = library_path(target->elf32);
	const struct preload_item *ours = &builder->ours;
	const char *list = builder->list;

	/* The ASan runtime must be loaded first, as it is without us. */
	if (target->sanitizer[0] && !ours->has_others)
		list = target->sanitizer;

	size_t strings = HANDOFF_SIZE;
	bool keeps_preload = builder->scan.preload && list == builder->list &&
	                     ours->start &&
	                     same_bytes(ours->start, ours->length, library);
	if (!keeps_preload)
		strings += preload_size(list, library) + sizeof SAVED_PREFIX +
		           preload_size(builder->list, NULL);
	if (!start_copy(builder, strings))
		return;

	if (keeps_preload)
		copy_entries(builder, *builder->scan.preload);
	else
		handoff.flags |= change_preload(builder, list, library);

	size_t visible_count = builder->count - !keeps_preload;
	handoff.flags |= add_settings(builder, settings);
	add_handoff(builder, &handoff, visible_count);
}

static enum pt_opaque_cause find_opaque_cause(const struct builder *builder,
                                              const struct target *target,
                                              const struct settings *settings)
{
	char **output = builder->scan.settings[SETTING_OUTPUT];

	if (target->opaque_cause)
		return target->opaque_cause;
	if (output && !same_text(*output, settings->entries[SETTING_OUTPUT]))
		return PT_ELSEWHERE;
	if (library_is_reachable(library_path(target->elf32)))
		return PT_NOT_OPAQUE;
	return target->elf32 == SYSTEM_IS_ELF32 ? PT_UNREACHABLE : PT_FOREIGN;
}

/* A static program keeps LD_PRELOAD, so that its children are traced. */
static bool must_remove_library(enum pt_opaque_cause cause)
{
	if (cause == PT_STATIC)
		return !library_is_reachable(library_path(SYSTEM_IS_ELF32));
	return cause != PT_ELSEWHERE;
}

void child_environment_build(struct child_environment *child, char *const *envp,
                             const struct target *target,
                             const struct settings *settings,
                             struct handoff handoff)
{
	struct builder builder = { .child = child, .original = envp };

	child->envp = envp;
	child->opaque_cause = PT_NOT_OPAQUE;
	child->was_complete = false;
	child->changes[0] = NULL;
	child->pages = (struct pages){ 0 };
	if (envp && !list_is_readable(envp))
		return;

	builder.scan = scan_environment(envp);
	builder.list = entry_value(builder.scan.preload ? *builder.scan.preload
	                                                : NULL);
	builder.ours = preload_find(builder.list);

	child->opaque_cause = find_opaque_cause(&builder, target, settings);
	if (child->opaque_cause) {
		if (must_remove_library(child->opaque_cause))
			remove_library(&builder);
		return;
	}
	child->was_complete =
		builder.ours.start && builder.scan.settings[SETTING_OUTPUT] &&
		target->elf32 == SYSTEM_IS_ELF32 && !target->sanitizer[0];
	add_library(&builder, target, settings, handoff);
}

void child_environment_release(struct child_environment *child)
{
	pages_unmap(&child->pages);
}
