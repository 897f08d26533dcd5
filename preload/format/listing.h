#ifndef PT_FORMAT_LISTING_H
#define PT_FORMAT_LISTING_H

/*
 * `phasetrace markers` loads the module to ask what it would do with a file's
 * functions, so that the answer cannot differ from what a build gets.
 */

#include <stdbool.h>

/* `symbol` is valid only during the visit. `refusal` is a static string. */
struct pt_function {
	const char *symbol;
	const char *refusal; /* why its entry is not patched, or NULL */
	bool by_plt;         /* calls from other files can still be hooked */
};

struct pt_listing {
	/* Asked first, since judging a function means decoding all of it. */
	bool (*wants)(const char *symbol, void *context);
	/* A function that is in both symbol tables comes twice. */
	void (*visit)(const struct pt_function *function, void *context);
	void *context;
};

/*
 * Takes a program or a library. Returns NULL, or why nothing in the file can be
 * hooked.
 */
#define PT_LIST_SYMBOL "phasetrace_list_functions"
typedef const char *pt_list_functions(const char *path,
                                      const struct pt_listing *listing);

#endif
