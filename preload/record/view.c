#include "record/view.h"

#include "format/view.h"
#include "sys/kernel.h"

static uint64_t own_view(void)
{
	struct stat status;

	sys_stat(AT_FDCWD, PT_VIEW_MOUNTS, &status, 0);
	uint64_t mounts = status.st_ino;
	sys_stat(AT_FDCWD, PT_VIEW_ROOT, &status, 0);
	return pt_view(status.st_dev, status.st_ino, mounts);
}

static bool parse(const char *view, const char *trace_path, uint64_t *seen)
{
	uint64_t subject;

	return take_hex(&view, &subject) && take_hex(&view, seen) &&
	       subject == pt_view_subject(trace_path);
}

void view_format(char view[VIEW_SIZE], const char *trace_path)
{
	put_hex(put_hex(view, pt_view_subject(trace_path)), own_view());
}

bool view_applies(const char *view, const char *trace_path)
{
	uint64_t seen;

	return parse(view, trace_path, &seen);
}

bool view_is_foreign(const char *view, const char *trace_path)
{
	uint64_t seen;

	return parse(view, trace_path, &seen) && seen != own_view();
}
