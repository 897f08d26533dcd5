#include "sys/pointer_check.h"

#include "sys/readable.h"
#include "sys/startup.h"

/* The vectors and strings that this image started with never go away. */
static bool is_from_startup(const void *pointer)
{
	uintptr_t low = (uintptr_t)startup.envp;
	uintptr_t high = (uintptr_t)startup.invoked;
	uintptr_t address = (uintptr_t)pointer;

	return address >= low && address < high && high - low < (8 << 20);
}

static bool page_is_readable(struct readable_pages *known, const void *pointer)
{
	uintptr_t page = (uintptr_t)pointer & -(uintptr_t)MIN_PAGE_SIZE;
	uintptr_t *slot = &known->pages[page / MIN_PAGE_SIZE % CACHED_PAGES];

	if (page == 0)
		return false;
	if (*slot == page || is_from_startup(pointer))
		return true;
	if (!readable(pointer, 1))
		return false;
	*slot = page;
	return true;
}

bool object_is_readable(struct readable_pages *known, const void *object,
                        size_t size)
{
	return page_is_readable(known, object) &&
	       page_is_readable(known, (const char *)object + size - 1);
}

bool string_is_readable(struct readable_pages *known, const char *text)
{
	if (is_from_startup(text))
		return true;

	while (page_is_readable(known, text)) {
		do {
			if (!*text)
				return true;
		} while ((uintptr_t)++text % MIN_PAGE_SIZE);
	}
	return false;
}

bool list_is_readable(char *const *list)
{
	struct readable_pages known = { 0 };

	for (; page_is_readable(&known, list); list++) {
		if (!*list)
			return true;
		if (!string_is_readable(&known, *list))
			return false;
	}
	return false;
}
