#include "markers/elf/objects.h"

#include "markers/base/arena.h"
#include "markers/base/host.h"
#include "markers/elf/symbols.h"
#include "sys/kernel.h"

#include <fnmatch.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#define OWN_PROGRAM "/proc/self/exe"

struct object *loaded_objects;
bool objects_loading;
uint64_t objects_unloaded;

static struct arena arena;

static const char *started_as(void)
{
	const char *path = (const char *)getauxval(AT_EXECFN);

	return path ? path : "";
}

static const char *program_path(void)
{
	static char path[PATH_MAX];

	if (SYSCALL(SYS_readlinkat, AT_FDCWD, OWN_PROGRAM, path,
	            sizeof path - 1) <= 0)
		return started_as();
	return path;
}

static bool is_ours(const struct object *object)
{
	static const char *const prefixes[] = { "libphasetrace", "libZydis.",
		                                "libZycore.", "linux-vdso.",
		                                "ld-linux" };

	for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
		if (strncmp(object->name, prefixes[i], strlen(prefixes[i])) ==
		    0)
			return !object->is_program;
	}
	return false;
}

static struct object *new_object(const struct dl_phdr_info *info)
{
	bool is_program = !loaded_objects;
	const char *path = is_program ? program_path() : info->dlpi_name;
	struct object *object = arena_alloc(&arena, sizeof *object);

	if (!object || !(path = arena_copy(&arena, path, strlen(path))))
		return NULL;
	*object = (struct object){
		.path = path,
		.name = basename(path),
		.bias = info->dlpi_addr,
		.segments = info->dlpi_phdr,
		.segment_count = info->dlpi_phnum,
		.is_program = is_program,
		.is_new = true,
	};
	object->is_preload = object_holds(object, (uintptr_t)host->append);
	object->is_ours = object->is_preload || is_ours(object);
	return object;
}

static bool is_same(const struct object *object,
                    const struct dl_phdr_info *info)
{
	return object->bias == info->dlpi_addr &&
	       object->segments == info->dlpi_phdr &&
	       (object->is_program ||
	        strcmp(object->path, info->dlpi_name) == 0);
}

/* The loader's order is stable, so each search resumes after the last match. */
static int mark_loaded(struct dl_phdr_info *info, size_t size, void *data)
{
	struct object ***next = data, **link = *next;

	(void)size;
	while (*link && !is_same(*link, info))
		link = &(*link)->next;
	if (!*link)
		*link = new_object(info);
	if (!*link)
		return 1;
	(*link)->is_seen = true;
	*next = &(*link)->next;
	return 0;
}

void objects_refresh(void)
{
	struct object **link = &loaded_objects;

	dl_iterate_phdr(mark_loaded, &link);
	for (link = &loaded_objects; *link;) {
		struct object *object = *link;

		object->is_gone = !object->is_seen;
		object->is_seen = false;
		objects_unloaded += object->is_gone;
		if (object->is_gone)
			*link = object->next;
		else
			link = &object->next;
	}
}

bool object_matches(const struct object *object, const char *glob)
{
	if (!glob)
		return !object->is_ours || object->is_preload;
	if (object->is_ours)
		return false;
	if (strcmp(glob, PROGRAM_OBJECT) == 0)
		return object->is_program;
	return fnmatch(glob, object->name, 0) == 0;
}

/* A build may replace a loaded library, so compare headers and build ids. */
static bool was_loaded_from(const struct object *object,
                            const struct elf_file *file)
{
	if (file->header->e_phnum != object->segment_count ||
	    memcmp(file->segments, object->segments,
	           object->segment_count * sizeof *object->segments) != 0)
		return false;
	for (size_t i = 0; i < object->segment_count; i++) {
		const Elf64_Phdr *segment = &object->segments[i];
		uintptr_t loaded = object->bias + segment->p_vaddr;
		const void *stored =
			elf_bytes(file, segment->p_offset, segment->p_filesz);

		if (segment->p_type == PT_NOTE && stored &&
		    object_holds(object, loaded) &&
		    memcmp(stored, (void *)loaded, segment->p_filesz) != 0)
			return false;
	}
	return true;
}

static const char *open_as(const struct object *object, struct elf_file *file,
                           const char *path)
{
	const char *problem = elf_file_open(file, path);

	if (problem || was_loaded_from(object, file))
		return problem;
	elf_file_close(file);
	return "it has changed since it was loaded";
}

/* For a program started as `ld.so PROGRAM`, /proc/self/exe is the loader. */
const char *object_open(const struct object *object, struct elf_file *file)
{
	if (!object->is_program)
		return open_as(object, file, object->path);
	return open_as(object, file, OWN_PROGRAM)
	               ? open_as(object, file, started_as())
	               : NULL;
}

const Elf64_Phdr *object_segment(const struct object *object, uint32_t type)
{
	for (size_t i = 0; i < object->segment_count; i++) {
		if (object->segments[i].p_type == type)
			return &object->segments[i];
	}
	return NULL;
}

bool object_holds(const struct object *object, uintptr_t address)
{
	for (size_t i = 0; i < object->segment_count; i++) {
		const Elf64_Phdr *segment = &object->segments[i];

		if (segment->p_type == PT_LOAD &&
		    address - object->bias - segment->p_vaddr <
		            segment->p_memsz)
			return true;
	}
	return false;
}
