#include "load/template_places.h"

#include "base/hash.h"
#include "base/symbol.h"
#include "base/text.h"

/* Two compiles may each have their own template of one name. */
static uint64_t key_of(struct buffer *stem, uint32_t process, const char *name)
{
	buffer_truncate(stem, 0);
	add_symbol_stem(stem, name);
	return hash_string(process, buffer_text(stem));
}

void template_places_apply(struct run *run)
{
	const struct template_place *places = run->template_places.items;
	struct buffer stem = { 0 };
	struct map ids = { 0 };

	for (uint32_t id = 0; id < run->template_places.count; id++)
		map_get_or_put(
			&ids,
			key_of(&stem, places[id].process, places[id].name), id);
	FOR_EACH (phase, &run->phases) {
		if (!places || !phase->args[0] || phase->args[1] ||
		    !text_starts(phase->name, "Instantiate"))
			continue;

		uint32_t id = map_get(
			&ids, key_of(&stem, phase->process, phase->args[0]));
		if (id != NONE)
			phase->args = run_strings(
				run,
				(const char *[]){ phase->args[0],
			                          places[id].place },
				2);
	}
	buffer_release(&stem);
	map_release(&ids);
	VECTOR_RELEASE(&run->template_places);
}
