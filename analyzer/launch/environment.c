#include "launch/environment.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"
#include "format/variables.h"

#include <unistd.h>

static const char *value_of(const char *entry, const char *name)
{
	const char *rest = entry ? text_after(entry, name) : NULL;

	return rest && *rest == '=' ? rest + 1 : NULL;
}

struct environment environment_inherit(void)
{
	struct environment environment = { 0 };

	for (char **entry = environ; entry && *entry; entry++)
		VECTOR_PUSH(&environment.entries, *entry);
	VECTOR_PUSH(&environment.entries, NULL);
	return environment;
}

const char *environment_get(const struct environment *environment,
                            const char *name)
{
	FOR_EACH (entry, &environment->entries) {
		const char *value = value_of(*entry, name);
		if (value)
			return value;
	}
	return NULL;
}

static void remove_variable(struct environment *environment, const char *name)
{
	size_t kept = 0;

	FOR_EACH (entry, &environment->entries) {
		if (!value_of(*entry, name))
			environment->entries.items[kept++] = *entry;
	}
	environment->entries.count = kept;
}

void environment_set(struct environment *environment, const char *name,
                     const char *value)
{
	struct buffer entry = { 0 };

	remove_variable(environment, name);
	if (!value)
		return;
	buffer_format(&entry, "%s=%s", name, value);
	*VECTOR_LAST(&environment->entries) =
		arena_string(&environment->text, entry.data, entry.size);
	VECTOR_PUSH(&environment->entries, NULL);
	buffer_release(&entry);
}

static bool is_ours(const char *path)
{
	return text_equal(path_name(path), PT_LIBRARY_FILE) ||
	       text_equal(path_name(path), PT_LIBRARY32_FILE);
}

/* Ours comes last: a sanitizer's runtime, if preloaded, must stay first. */
void environment_preload(struct environment *environment, const char *library)
{
	const char *before = environment_get(environment, "LD_PRELOAD");
	char *entries = duplicate(before ? before : ""), *rest;
	struct buffer after = { 0 };

	for (char *entry = strtok_r(entries, " :", &rest); entry;
	     entry = strtok_r(NULL, " :", &rest)) {
		if (!is_ours(entry))
			buffer_format(&after, "%s:", entry);
	}
	buffer_add_text(&after, library);
	environment_set(environment, "LD_PRELOAD", after.data);
	buffer_release(&after);
	free(entries);
}

void environment_release(struct environment *environment)
{
	VECTOR_RELEASE(&environment->entries);
	arena_release(&environment->text);
}
