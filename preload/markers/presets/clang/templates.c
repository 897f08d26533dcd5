/* Records where clang's slow templates are defined. LLVM's profile omits it. */

#include "format/include_records.h"
#include "markers/base/host.h"
#include "markers/base/record_buffer.h"
#include "markers/phases/readings.h"
#include "markers/presets/clang/source.h"
#include "markers/presets/parts.h"
#include "markers/presets/preset.h"

#include <limits.h>
#include <stdio.h>

enum {
	MAX_OPEN = 256,
	/* To keep the trace small, a template needs this many granularities. */
	SLOW = 4,
	MAX_NAME = 512,
};

/* libstdc++'s std::string. We never free one, and ask for few. */
struct cxx_string {
	const char *text;
	size_t length;
	char short_text[16];
};

struct source_range {
	uint32_t begin, end;
};

typedef struct source_range range_getter(const void *declaration);

static struct {
	struct cxx_string (*name)(const void *declaration);
	const void *(*pattern)(const void *function, bool for_definition);
	range_getter *function_range, *class_range;
} clang;

static struct {
	const void *declaration;
	uint64_t start_ns;
} open_calls[MAX_OPEN];
static unsigned depth;

static struct table totals; /* by pattern: nanoseconds, as a pointer */
static char space[RECORD_BUFFER_SIZE], last_place[PATH_MAX];
static struct record_buffer buffer = BUFFER_IN(space);

static void add_template(const void *pattern, struct source_line line)
{
	struct pt_templates record = { 0 };
	struct cxx_string name = clang.name(pattern);
	char place[PATH_MAX];
	size_t shared = 0;

	if (!line.file || name.length > MAX_NAME)
		return;
	if (buffer.size + sizeof place + 2 * (size_t)MAX_NAME > sizeof space)
		buffer_flush(&buffer);
	if (buffer.size == 0) {
		buffer_begin(&buffer, PT_TEMPLATES, clock_now(), &record,
		             sizeof record);
		*last_place = '\0';
	}
	snprintf(place, sizeof place, "%s:%u", line.file, line.line);
	while (place[shared] && place[shared] == last_place[shared])
		shared++;
	buffer_varint(&buffer, shared);
	buffer_string(&buffer, place + shared);
	buffer_string(&buffer, name.text);
	snprintf(last_place, sizeof last_place, "%s", place);
}

static void count(const void *pattern, uint64_t ns, range_getter *range)
{
	uintptr_t before = (uintptr_t)table_get(&totals, (uintptr_t)pattern);

	if (!pattern || before > SLOW * granularity_ns ||
	    !table_put(&totals, (uintptr_t)pattern, (void *)(before + ns)))
		return;
	if (before + ns > SLOW * granularity_ns)
		add_template(pattern, clang_source_line(range(pattern).begin));
}

static void open_call(struct call *call, size_t argument)
{
	if (depth == MAX_OPEN || !clang_sources_are_known())
		return;
	open_calls[depth].declaration = call_pointer(call, argument);
	open_calls[depth].start_ns = clock_now();
	call->scratch = ++depth;
}

/* Returns how long it took, or 0 if that is too short for the profile. */
static uint64_t close_call(const struct call *call)
{
	if (!call->scratch || !clang_sources_are_known())
		return 0;
	depth = call->scratch - 1;

	uint64_t ns = clock_now() - open_calls[depth].start_ns;
	return call->result && ns >= granularity_ns ? ns : 0;
}

static void class_entered(struct call *call)
{
	open_call(call, 3);
}

static void class_left(struct call *call)
{
	uint64_t ns = close_call(call);

	if (ns > 0)
		count(open_calls[depth].declaration, ns, clang.class_range);
}

static void function_entered(struct call *call)
{
	open_call(call, 2);
}

static void function_left(struct call *call)
{
	uint64_t ns = close_call(call);

	if (ns > 0)
		count(clang.pattern(open_calls[depth].declaration, true), ns,
		      clang.function_range);
}

static struct hook hooks[] = {
	/* Later versions call InstantiateClassImpl directly. */
	{ .pattern = "_ZN5clang4Sema??InstantiateClass*ENS_14SourceLocationEPNS"
	             "_13CXXRecordDeclES3_*",
	  .enter = class_entered,
	  .leave = class_left },
	{ .pattern = "_ZN5clang4Sema29InstantiateFunctionDefinitionENS_"
	             "14SourceLocationEPNS_12FunctionDeclE*",
	  .enter = function_entered,
	  .leave = function_left },
	{ 0 },
};

static bool take_function(const struct symbol *symbol, size_t index,
                          void *found)
{
	((void **)found)[index] = symbol->address;
	return true;
}

void clang_templates_start(const char *object)
{
	static const char *const names[] = {
		"_ZNK5clang9NamedDecl24getQualifiedNameAsStringB5cxx11Ev",
		"_ZNK5clang12FunctionDecl31getTemplateInstantiationPatternEb",
		"_ZNK5clang12FunctionDecl14getSourceRangeEv",
		"_ZNK5clang7TagDecl14getSourceRangeEv",
	};
	static struct part places = { .what = "where templates are defined",
		                      .hooks = hooks };
	void *found[COUNT_OF(names)] = { 0 };

	symbols_each(object, names, COUNT_OF(names), take_function, found);
	clang = (typeof(clang)){ found[0], found[1], found[2], found[3] };
	if (!clang.name || !clang.pattern || !clang.function_range ||
	    !clang.class_range)
		part_fail(&places, missing_function);
	parts_start(object, &places, 1);
}

void clang_templates_finish(void)
{
	buffer_flush(&buffer);
}
