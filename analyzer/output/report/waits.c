/* How long the build waited for linkers and assemblers. */

#include "base/buffer.h"
#include "base/numbers.h"
#include "output/report/sections.h"

enum {
	NAMED_LINKERS = 2,
	/* Assemblers get a line if they ran for this part of the wall time. */
	ASSEMBLER_DIVISOR = 200,
};

struct wait_share {
	const char *name;
	int64_t ns;
};

/* Where linker wait went: to each linker, to LTO and to the wrappers. */
struct wait_split {
	struct wait_share shares[NAMED_LINKERS + 3];
	bool with_lto; /* LTO ran inside the linker itself */
};

enum {
	OTHER_LINKERS = NAMED_LINKERS,
	LTO,
	WRAPPERS,
};

static int by_time(const void *left, const void *right)
{
	const struct wait_share *a = left, *b = right;
	return COMPARE(b->ns, a->ns);
}

static void add_share(struct wait_share *share, int64_t ns)
{
	share->ns = measure_add(share->ns, ns);
}

static struct wait_split split_links(const struct run *run,
                                     const struct links *links)
{
	struct wait_split split = {
		.shares = { [OTHER_LINKERS] = { "other linkers", 0 },
		            [LTO] = { "LTO code generation", 0 },
		            [WRAPPERS] = { "wrappers", 0 } },
	};

	FOR_EACH (link, &links->list) {
		const char *tool = run_process(run, link->linker)->tool;
		struct wait_share *share = split.shares;

		while (share < &split.shares[OTHER_LINKERS] && share->name &&
		       share->name != tool)
			share++;
		share->name = share->name ?: tool;
		add_share(share, link->linker_ns);
		add_share(&split.shares[LTO], link->lto_ns);
		add_share(&split.shares[WRAPPERS],
		          link->wait_ns - link->linker_ns -
		                  known_or(link->lto_ns, 0));
		split.with_lto |= !known(link->lto_ns);
	}
	qsort(split.shares, COUNT_OF(split.shares), sizeof *split.shares,
	      by_time);
	return split;
}

/* Adds as many shares as fit the line. */
static void add_split(struct buffer *text, struct wait_split split, int columns)
{
	for (size_t i = 0; i < COUNT_OF(split.shares) && split.shares[i].ns > 0;
	     i++) {
		size_t before = text->size;

		buffer_format(text, "%s %s %s", i ? "," : ":",
		              human_time(split.shares[i].ns).text,
		              split.shares[i].name);
		if (i == 0 && split.with_lto)
			buffer_add_text(text, " with LTO");
		if (i > 0 && (int)text->size > columns) {
			buffer_truncate(text, before);
			break;
		}
	}
}

/* `spanned_ns` is the time during which at least one of the waits went on. */
static void add_wait(struct buffer *text, int64_t wait_ns, int64_t spanned_ns,
                     int64_t wall_ns)
{
	struct formatted share = human_share(MIN(spanned_ns, wall_ns), wall_ns);
	bool overlap = spanned_ns < wait_ns - wait_ns / 10;

	buffer_add_text(text, human_time(wait_ns).text);
	if (*share.text)
		buffer_format(text, " (%s%s of wall)",
		              overlap ? "overlapping, " : "", share.text);
}

static bool has_role(const struct analysis *analysis, enum role role)
{
	FOR_EACH (total, &analysis->roles.list) {
		if (total->name == role_name(role))
			return true;
	}
	return false;
}

static bool describe_linking(struct buffer *text,
                             const struct analysis *analysis, int columns)
{
	const struct links *links = &analysis->links;

	if (links->list.count == 0) {
		if (analysis->coverage.hides_links)
			buffer_add_text(text, "Linker wait is unknown: any "
			                      "link was out of sight");
		else if (has_role(analysis, ROLE_COMPILE) &&
		         analysis->run->traced)
			buffer_add_text(text, "No link was seen");
		return text->size > 0;
	}

	buffer_add_text(text, "Linker wait ");
	add_wait(text, links->linker_wait_ns, links->linking_ns,
	         analysis->run->wall_ns);
	if (links->list.count > 1)
		buffer_format(text, " in %s links",
		              human_count((int64_t)links->list.count).text);
	add_split(text, split_links(analysis->run, links), columns);
	return true;
}

void print_waits(const struct screen *screen, const struct analysis *analysis,
                 int lines)
{
	const struct links *links = &analysis->links;
	struct buffer text = { 0 };

	if (describe_linking(&text, analysis, screen->columns)) {
		screen_line(screen,
		            links->list.count ? STYLE_STRONG : STYLE_PLAIN,
		            "%s", text.data);
		lines--;
	}
	if (links->assembler_wait_ns > 0 && lines > 0 &&
	    links->assembling_ns >=
	            analysis->run->wall_ns / ASSEMBLER_DIVISOR) {
		buffer_truncate(&text, 0);
		add_wait(&text, links->assembler_wait_ns, links->assembling_ns,
		         analysis->run->wall_ns);
		screen_line(screen, STYLE_PLAIN, "Assembler wait %s",
		            text.data);
	}
	buffer_release(&text);
}
