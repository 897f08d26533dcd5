/*
 * The functions that open, move and remove files. Only libphasetrace-files.so
 * exports these wrappers, so without --files no call passes through them.
 */

#include "session/files.h"
#include "sys/bytes.h"
#include "sys/real.h"
#include "sys/redirect.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#define INT(argument) ((int)(intptr_t)(argument))
#define HERE(path) ((struct file_name){ AT_FDCWD, path })
#define AT(dir, path) ((struct file_name){ INT(dir), path })
#define NO_FILE HERE(NULL)
#define CREATE (O_WRONLY | O_CREAT | O_TRUNC)

/* Each row: a function, its handler, and what that needs of arguments a to e.
 */
/* clang-format off */
#define AND_64(X, name, ...) X(name, __VA_ARGS__) X(name##64, __VA_ARGS__)
#define FILE_FUNCTIONS(X) \
	AND_64(X, open, open_file, HERE(a), INT(b)) \
	AND_64(X, openat, open_file, AT(a, b), INT(c)) \
	AND_64(X, creat, open_file, HERE(a), CREATE) \
	X(__open_2, open_file, HERE(a), INT(b)) \
	X(__open64_2, open_file, HERE(a), INT(b)) \
	X(__openat_2, open_file, AT(a, b), INT(c)) \
	X(__openat64_2, open_file, AT(a, b), INT(c)) \
	AND_64(X, fopen, open_stream, HERE(a), b) \
	AND_64(X, freopen, open_stream, HERE(a), b) \
	AND_64(X, mkstemp, open_temporary, HERE(a)) \
	AND_64(X, mkstemps, open_temporary, HERE(a)) \
	AND_64(X, mkostemp, open_temporary, HERE(a)) \
	AND_64(X, mkostemps, open_temporary, HERE(a)) \
	X(rename, move_file, HERE(a), HERE(b)) \
	X(renameat, move_file, AT(a, b), AT(c, d)) \
	X(renameat2, move_file, AT(a, b), AT(c, d)) \
	X(link, link_file, HERE(a), HERE(b)) \
	X(linkat, link_file, AT(a, b), AT(c, d)) \
	X(symlink, link_file, NO_FILE, HERE(b)) \
	X(symlinkat, link_file, NO_FILE, AT(b, c)) \
	X(utime, touch_file, HERE(a)) \
	X(utimes, touch_file, HERE(a)) \
	X(utimensat, touch_file, AT(a, b)) \
	X(remove, remove_file, HERE(a)) \
	X(unlink, remove_file, HERE(a)) \
	X(unlinkat, remove_file, AT(a, b)) \
	AND_64(X, fcntl, may_lock, sets_lock(INT(b))) \
	AND_64(X, lockf, may_lock, true)
/* clang-format on */

#define AS_ENUMERATOR(name, ...) CALL_##name,
enum file_function {
	FILE_FUNCTIONS(AS_ENUMERATOR) FILE_FUNCTION_COUNT
};

#define AS_STRING(name, ...) #name,
static const char names[][sizeof "__openat64_2"] = { FILE_FUNCTIONS(
	AS_STRING) };

/*
 * All of them take and return only integers and pointers. So one type serves,
 * and to pass on more arguments than were given is harmless.
 */
typedef void *any_function(void *a, void *b, void *c, void *d, void *e);

struct file_call {
	enum file_function function;
	void *args[5];
};

/* musl has no names that end in 64: its loader drops the suffix. */
static any_function *find_real(const char *name)
{
	void *real = symbol_after_us(name, DEFAULT_VERSION);
	char plain[sizeof *names];

	put_bytes(plain, name, span_until(name, "6"));
	return (any_function *)(real
	                                ?: symbol_after_us(plain,
	                                                   DEFAULT_VERSION));
}

static void *call_real(const struct file_call *call)
{
	static any_function *_Atomic reals[FILE_FUNCTION_COUNT];
	any_function *real = reals[call->function];
	void *const *args = call->args;

	if (!real)
		reals[call->function] = real = find_real(names[call->function]);
	if (real)
		return real(args[0], args[1], args[2], args[3], args[4]);
	errno = ENOSYS;
	return (void *)-1;
}

static void before_open(struct file_name name, int flags)
{
	if ((flags & O_ACCMODE) != O_RDONLY && !(flags & O_EXCL))
		files_note(name, PT_FILE_BEFORE);
}

static void *open_file(const struct file_call *call, struct file_name name,
                       int flags)
{
	before_open(name, flags);

	void *fd = call_real(call);
	if (INT(fd) >= 0)
		files_opened(name, INT(fd), flags);
	return fd;
}

static void *open_stream(const struct file_call *call, struct file_name name,
                         const char *mode)
{
	static typeof(fileno) *_Atomic descriptor_of;
	int flags = mode[span_until(mode, "+,")] == '+' ? O_RDWR
	            : *mode == 'r'                      ? O_RDONLY
	                                                : O_WRONLY;

	before_open(name, flags);

	FILE *stream = call_real(call);
	if (!descriptor_of)
		descriptor_of = LIBC(fileno);
	if (stream && name.path)
		files_opened(name, descriptor_of(stream), flags);
	return stream;
}

static void *open_temporary(const struct file_call *call, struct file_name name)
{
	return open_file(call, name, O_WRONLY | O_EXCL);
}

static void *write_by_name(const struct file_call *call, struct file_name name)
{
	void *result = call_real(call);

	if (INT(result) == 0)
		files_note(name, PT_FILE_WRITE);
	return result;
}

static void *move_file(const struct file_call *call, struct file_name from,
                       struct file_name to)
{
	files_note(from, PT_FILE_READ);
	files_note(from, PT_FILE_REMOVE);
	files_note(to, PT_FILE_BEFORE);
	return write_by_name(call, to);
}

static void *link_file(const struct file_call *call, struct file_name from,
                       struct file_name to)
{
	files_note(from, PT_FILE_READ);
	return write_by_name(call, to);
}

static void *touch_file(const struct file_call *call, struct file_name name)
{
	files_note(name, PT_FILE_BEFORE);
	return write_by_name(call, name);
}

/* Linkers and many recipes remove an output before they write it again. */
static void *remove_file(const struct file_call *call, struct file_name name)
{
	files_note(name, PT_FILE_REMOVE);
	return call_real(call);
}

static bool sets_lock(int command)
{
	/* F_SETLK and F_SETLKW, and their numbers for 64-bit offsets. */
	return command == 6 || command == 7 || command == 13 || command == 14;
}

static void *may_lock(const struct file_call *call, bool locks)
{
	if (locks)
		files_before_lock();
	return call_real(call);
}

#define DEFINE_WRAPPER(name, handler, ...)                                     \
	static void *traced_##name(void *a, void *b, void *c, void *d,         \
	                           void *e)                                    \
	{                                                                      \
		struct file_call call = { CALL_##name, { a, b, c, d, e } };    \
		return files_are_recorded() ? handler(&call, __VA_ARGS__)      \
		                            : call_real(&call);                \
	}
FILE_FUNCTIONS(DEFINE_WRAPPER)

#ifdef PT_EXPORT_FILE_FUNCTIONS

/* The labels avoid libc's declarations, which also rename some of them. */
#define EXPORT_WRAPPER(name, ...)                                              \
	PT_EXPORT any_function exported_##name __asm__(#name)                  \
		__attribute__((alias("traced_" #name)));
FILE_FUNCTIONS(EXPORT_WRAPPER)

void files_intercept(void)
{
}

#else

#define AS_CASE(name, ...)                                                     \
	case CALL_##name:                                                      \
		return traced_##name;

static void *wrapper_for(const char *name)
{
	enum file_function function = 0;

	while (function < FILE_FUNCTION_COUNT &&
	       !same_text(name, names[function]))
		function++;
	/* We must not bypass a wrapper that was loaded before us. */
	if (function == FILE_FUNCTION_COUNT ||
	    symbol_anywhere(name) != symbol_after_us(name, DEFAULT_VERSION) ||
	    !symbol_anywhere(name))
		return NULL;

	switch (function) {
		FILE_FUNCTIONS(AS_CASE)
	default:
		return NULL;
	}
}

void files_intercept(void)
{
	redirect_imports(wrapper_for);
}

#endif
