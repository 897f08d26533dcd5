#include "trace/phases/stacks.h"

#include "base/hash.h"
#include "base/text.h"
#include "format/stack_records.h"
#include "io/disk_budget.h"
#include "io/elf_names.h"
#include "trace/phases/symbols.h"

#include <inttypes.h>

/* A build of a file, and each address in it that some stack has. */
struct code_file {
	struct elf_build build;
	VECTOR(struct named_address) addresses;
};

/* Names are looked up after all stacks are read. This is where one goes. */
struct unnamed_frame {
	const char **name;
	uint32_t file;
	uint64_t address;
};

struct stack_loader {
	struct run *run;
	VECTOR(struct code_file) files;
	VECTOR(const char **) stacks; /* those that differ */
	VECTOR(struct unnamed_frame) unnamed;
	struct map file_index;  /* by how a record describes the file */
	struct map build_index; /* by the file on disk, and its build */
	struct map stack_index;
};

/* The parts of a record, checked to lie inside it. */
struct stack_view {
	const struct pt_stack *head;
	const struct pt_frame *frames;
	const struct pt_code_file *files[UINT8_MAX];
};

static bool view_stack(const struct raw_record *record, struct stack_view *view)
{
	const struct pt_stack *head = (const void *)record->body;
	size_t at = sizeof *head + head->frame_count * sizeof *view->frames;

	view->head = head;
	view->frames = (const void *)(head + 1);
	for (size_t i = 0; i < head->file_count; i++) {
		size_t path = at + sizeof **view->files;
		const char *end = path < record->size
		                          ? memchr(record->body + path, '\0',
		                                   record->size - path)
		                          : NULL;

		if (!end)
			return false;
		view->files[i] = (const void *)(record->body + at);
		if (view->files[i]->build_id_size > PT_MAX_BUILD_ID)
			return false;
		at = end + 1 - record->body;
	}
	for (size_t i = 0; i < head->frame_count && head->file_count; i++) {
		if (view->frames[i].file >= head->file_count)
			return false;
	}
	return head->file_count > 0;
}

static const char *full_path(struct run *run, const struct process *spawner,
                             const char *loaded_as)
{
	if (!*loaded_as)
		return spawner->exe ? spawner->exe : "";
	if (*loaded_as == '/' || !spawner->cwd)
		return pool_intern(&run->strings, loaded_as);
	return pool_format(&run->strings, "%s/%s", spawner->cwd, loaded_as);
}

/* A file that has several paths is still read only once. */
static uint32_t add_file(struct stack_loader *loader, const char *path,
                         const struct pt_code_file *file)
{
	struct stat status;
	uint64_t key = stat(path, &status) == 0 ? file_identity(&status)
	                                        : (uintptr_t)path;

	key = file->build_id_size
	              ? hash_bytes(key, file->build_id, file->build_id_size)
	              : hash_combine(key, file->modified_ns);

	uint32_t index =
		map_get_or_put(&loader->build_index, key, loader->files.count);
	if (index == loader->files.count)
		VECTOR_PUSH(
			&loader->files,
			(struct code_file){ .build = { path, file->build_id,
		                                       file->build_id_size,
		                                       file->modified_ns } });
	return index;
}

static uint32_t find_file(struct stack_loader *loader,
                          const struct process *spawner,
                          const struct pt_code_file *file)
{
	const char *path =
		full_path(loader->run, spawner, (const char *)(file + 1));
	uint64_t key = hash_bytes((uintptr_t)path, file, sizeof *file);
	uint32_t index = map_get(&loader->file_index, key);

	if (index == NONE) {
		index = add_file(loader, path, file);
		map_put(&loader->file_index, key, index);
	}
	return index;
}

static const char **new_stack(struct stack_loader *loader,
                              const struct process *spawner,
                              const struct stack_view *view)
{
	size_t depth = view->head->frame_count;
	const char **names =
		ARENA_NEW(&loader->run->arena, const char *, depth + 1);

	for (size_t i = 0; i < depth; i++) {
		struct pt_frame frame = view->frames[i];
		uint32_t file =
			find_file(loader, spawner, view->files[frame.file]);

		VECTOR_PUSH(&loader->files.items[file].addresses,
		            (struct named_address){ .address = frame.address });
		VECTOR_PUSH(&loader->unnamed,
		            (struct unnamed_frame){ &names[i], file,
		                                    frame.address });
	}
	return names;
}

/* A build has few different stacks, so equal ones share their list. */
static const char **find_stack(struct stack_loader *loader,
                               const struct process *spawner,
                               const struct raw_record *record)
{
	size_t stamp = sizeof(struct pt_stamp);
	uint64_t key = hash_bytes(
		hash_combine((uintptr_t)spawner->exe, (uintptr_t)spawner->cwd),
		record->body + stamp, record->size - stamp);
	uint32_t index = map_get(&loader->stack_index, key);
	struct stack_view view;

	if (index < loader->stacks.count)
		return loader->stacks.items[index];
	if (!view_stack(record, &view))
		return NULL;
	note_if_mangled(loader->run);
	map_put(&loader->stack_index, key, loader->stacks.count);
	return *VECTOR_PUSH(&loader->stacks, new_stack(loader, spawner, &view));
}

static void add_stack(struct stack_loader *loader, const struct trace_ids *ids,
                      const struct raw_record *record)
{
	const struct pt_stamp *stamp = (const void *)record->body;
	const struct process *spawner =
		run_process(loader->run, map_get(&ids->images, stamp->process));
	uint32_t child = map_get(&ids->spawns,
	                         hash_combine(stamp->process, stamp->time_ns));

	if (!spawner || child == NONE)
		return;

	const char **names = find_stack(loader, spawner, record);
	if (names)
		run_process_extra(loader->run, child)->spawn_stack = names;
}

static int by_address(const void *a, const void *b)
{
	const struct named_address *first = a, *second = b;

	return COMPARE(first->address, second->address);
}

static void name_frame(struct stack_loader *loader,
                       const struct unnamed_frame *frame)
{
	const struct code_file *file = &loader->files.items[frame->file];
	const struct named_address *found =
		bsearch(&(struct named_address){ .address = frame->address },
	                file->addresses.items, file->addresses.count,
	                sizeof *found, by_address);

	*frame->name = found->name ? found->name
	                           : pool_format(&loader->run->strings,
	                                         "%s+0x%" PRIx64,
	                                         path_name(file->build.path),
	                                         frame->address);
}

static void release(struct stack_loader *loader)
{
	FOR_EACH (file, &loader->files)
		VECTOR_RELEASE(&file->addresses);
	VECTOR_RELEASE(&loader->files);
	VECTOR_RELEASE(&loader->stacks);
	VECTOR_RELEASE(&loader->unnamed);
	map_release(&loader->file_index);
	map_release(&loader->build_index);
	map_release(&loader->stack_index);
}

void stacks_load(struct run *run, const struct trace_ids *ids,
                 const struct raw_record *records, size_t count)
{
	struct stack_loader loader = { .run = run };

	for (size_t i = 0; i < count; i++) {
		if (records[i].kind == PT_STACK &&
		    records[i].size >= sizeof(struct pt_stack))
			add_stack(&loader, ids, &records[i]);
	}
	FOR_EACH (file, &loader.files) {
		VECTOR_SORT(&file->addresses, by_address);
		if (!elf_name_addresses(&file->build, file->addresses.items,
		                        file->addresses.count, &run->strings))
			run_note(run,
			         "Some calls in spawn stacks have no names, "
			         "since their files have changed or are gone, "
			         "or are too large to read.");
	}
	FOR_EACH (frame, &loader.unnamed)
		name_frame(&loader, frame);
	release(&loader);
}
