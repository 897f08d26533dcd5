#include "output/export/thread_labels.h"

#include "base/hash.h"
#include "base/memory.h"

#include <inttypes.h>

static const char *label_with_id(const struct run *run, uint32_t id,
                                 struct pool *strings)
{
	const struct thread *thread = &run->threads.items[id];

	return pool_format(strings, "%s (%" PRId64 ")", thread->name,
	                   known_or(thread->tid, id));
}

struct thread_labels thread_labels_of(const struct run *run)
{
	struct thread_labels labels = {
		.by_thread = ALLOCATE(const char *, run->threads.count),
	};
	struct map first_of_name = { 0 };

	for (uint32_t id = 0; id < run->threads.count; id++) {
		const struct thread *thread = &run->threads.items[id];
		uint64_t key = hash_string(thread->process, thread->name);
		uint32_t first = map_get_or_put(&first_of_name, key, id);

		labels.by_thread[id] = thread->name;
		if (first == id)
			continue;
		labels.by_thread[id] = label_with_id(run, id, &labels.strings);
		labels.by_thread[first] =
			label_with_id(run, first, &labels.strings);
	}
	map_release(&first_of_name);
	return labels;
}

void thread_labels_release(struct thread_labels *labels)
{
	free(labels->by_thread);
	pool_release(&labels->strings);
}
