#ifndef PT_SYS_REDIRECT_H
#define PT_SYS_REDIRECT_H

/* Returns the function to call in place of the one named, or NULL. */
typedef void *replacement_finder(const char *name);

/*
 * Rewrites the GOT entries by which the objects that are loaded now call other
 * objects' functions. For a constructor only.
 */
void redirect_imports(replacement_finder *find);

#endif
