/* The module's ELF reader, which searches whatever file a build runs. */

#include "base/macros.h"
#include "fuzz/target.h"
#include "markers/elf/elf_file.h"
#include "sys/kernel.h"

#include <string.h>

/* In the module this is written in assembly. */
long raw_syscall(long number, long a, long b, long c, long d, long e, long f)
{
	return syscall(number, a, b, c, d, e, f);
}

static bool check(const struct elf_function *function, size_t pattern,
                  void *file)
{
	const struct elf_file *elf = file;

	(void)pattern;
	assert(function->name >= elf->data &&
	       function->name + strlen(function->name) < elf->data + elf->size);
	elf_code_segment(elf, function->address);
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const names[] = { "execve", "main" };
	static const char *const globs[] = { "exec*", "*wait?", "[a-z]*" };
	struct elf_file file;

	if (elf_file_view(&file, data, size))
		return -1;
	elf_has_section(&file, ".text");
	elf_functions_each(&file, names, COUNT_OF(names), check, &file);
	elf_functions_each(&file, globs, COUNT_OF(globs), check, &file);
	return 0;
}
