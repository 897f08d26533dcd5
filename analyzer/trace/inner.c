#include "trace/inner.h"

#include "format/phase_records.h"

void inner_load(struct run *run, const struct trace_ids *ids,
                const struct inner_record *records, size_t count)
{
	(void)ids;
	for (size_t i = 0; i < count; i++) {
		size_t fixed = sizeof(struct pt_remark);

		if (records[i].kind == PT_REMARK)
			run_note(run, "%.*s", (int)(records[i].size - fixed),
			         records[i].body + fixed);
	}
}
