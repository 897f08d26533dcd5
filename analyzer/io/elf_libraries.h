#ifndef PT_IO_ELF_LIBRARIES_H
#define PT_IO_ELF_LIBRARIES_H

typedef void library_visitor(const char *path, void *context);

/*
 * Visits the libraries that the file at an absolute path would be loaded with,
 * in the loader's order. As in ldd, the system's loader finds them and runs
 * none of their code. If one is missing, it says so on stderr and none is
 * visited.
 */
void elf_libraries_each(const char *path, library_visitor *visit,
                        void *context);

#endif
