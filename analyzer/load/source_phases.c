#include "load/source_phases.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "base/text_cache.h"

struct source_span {
	const char *path;
	int64_t start_ns;
	int64_t end_ns;
	uint32_t order; /* in the profile, which lists inner spans first */
};

static int compare_spans(const void *left, const void *right)
{
	const struct source_span *a = left, *b = right;

	if (a->start_ns != b->start_ns)
		return COMPARE(a->start_ns, b->start_ns);
	return COMPARE(b->end_ns, a->end_ns) ?: COMPARE(b->order, a->order);
}

/* Source phases nest among themselves, but may cross the other phases. */
void includes_from_phases(struct run *run)
{
	VECTOR(struct source_span) spans = { 0 };
	uint32_t first = (uint32_t)run->includes.count, outer = NONE;

	FOR_EACH (phase, &run->phases) {
		if (phase->args[0] && known(phase->start_ns) &&
		    known(phase->wall_ns) && text_equal(phase->name, "Source"))
			VECTOR_PUSH(&spans,
			            (struct source_span){
					    phase->args[0], phase->start_ns,
					    phase->start_ns + phase->wall_ns,
					    (uint32_t)spans.count });
	}
	VECTOR_SORT(&spans, compare_spans);
	FOR_EACH (span, &spans) {
		int64_t wall_ns = span->end_ns - span->start_ns;
		uint32_t wall_us =
			(uint32_t)MIN((wall_ns + MICROSECOND / 2) / MICROSECOND,
		                      (int64_t)UINT32_MAX);

		/* Times are rounded, so we go by the middle of the span. */
		while (outer != NONE && spans.items[outer - first].end_ns <=
		                                span->start_ns + wall_ns / 2)
			outer = run->includes.items[outer].includer;
		if (outer != NONE) {
			uint32_t *self_us = &run->includes.items[outer].self_us;
			*self_us -= MIN(wall_us, *self_us);
		}
		VECTOR_PUSH(&run->includes,
		            (struct include){ .path = span->path,
		                              .self_us = wall_us,
		                              .process = NONE,
		                              .includer = outer,
		                              .starts_compile =
		                                      span == spans.items });
		outer = (uint32_t)run->includes.count - 1;
	}
	VECTOR_RELEASE(&spans);
}

static const char *resolved(struct run *run, const char *dir, const char *path)
{
	struct buffer text = { 0 };

	if (dir)
		buffer_format(&text, "%s/", dir);
	buffer_add_text(&text, path);

	/* clang's paths go through /bin/.., which only the disk can resolve. */
	char *real = *text.data == '/' ? realpath(text.data, NULL) : NULL;
	path = pool_intern(&run->strings,
	                   real ?: path_resolve(&text, dir, path));
	free(real);
	buffer_release(&text);
	return path;
}

void includes_resolve(struct run *run)
{
	struct text_cache cache = { 0 };

	FOR_EACH (include, &run->includes) {
		const struct process *process =
			run_process(run, include->process);
		const char *dir =
			process && *include->path != '/' ? process->cwd : NULL;
		const char **path = text_cache_at(
			&cache, hash_combine(hash_combine(0, (uintptr_t)dir),
		                             (uintptr_t)include->path));

		include->path = *path =
			*path ?: resolved(run, dir, include->path);
	}
	text_cache_release(&cache);
}
