/* Who held the memory: over time, and when SIGKILL ended a process. */

#include "output/html/page.h"

#include "model/classify/process_name.h"

enum {
	/* The page has a moment for nearly every slice, so each is brief. */
	NAMED_HOLDERS = 8,
	NAMED_AT_CRISIS = 200, /* at the peak, and at a kill */
};

/* A holder has its name here, since --min-duration may leave out its row. */
static void write_holder(struct html_page *page, const struct holder *holder)
{
	buffer_truncate(&page->name, 0);
	add_brief_name(&page->name, run_process(page->run, holder->process));
	json_begin_array(&page->json, NULL);
	json_id(&page->json, NULL, holder->process);
	page_text(page, NULL, buffer_text(&page->name));
	json_integer(&page->json, NULL, holder->bytes);
	json_end_array(&page->json);
}

static void write_moment(struct html_page *page, const char *key,
                         const struct memory_moment *moment, size_t named)
{
	const struct holders *holders = moment->holders;
	struct json_writer *json = &page->json;

	json_begin_array(json, key);
	json_integer(json, NULL, moment->time_ns);
	json_integer(json, NULL, (int64_t)moment->slices);
	json_integer(json, NULL, moment->total_bytes);
	json_integer(json, NULL, (int64_t)holders->list.count);
	for (size_t i = 0; i < MIN(named, holders->list.count); i++)
		write_holder(page, &holders->list.items[i]);
	json_end_array(json);
}

static void write_slices(const struct memory_moment *moment, void *context)
{
	struct html_page *page = context;
	bool is_peak = moment->time_ns == page->analysis->memory.at_ns;

	write_moment(page, NULL, moment,
	             is_peak ? NAMED_AT_CRISIS : NAMED_HOLDERS);
}

static void write_kill(struct html_page *page)
{
	const struct kills *kills = &page->analysis->kills;
	const struct process *victim = run_process(page->run, kills->first);
	struct memory_moment moment = { .holders = &kills->running };

	if (!victim) {
		json_string(&page->json, "kill", NULL);
		return;
	}
	moment.time_ns = victim->end_ns;
	FOR_EACH (holder, &kills->running.list)
		moment.total_bytes =
			measure_add(moment.total_bytes, holder->bytes);

	json_begin_object(&page->json, "kill");
	json_id(&page->json, "process", kills->first);
	json_integer(&page->json, "count", (int64_t)kills->count);
	write_moment(page, "moment", &moment, NAMED_AT_CRISIS);
	json_end_object(&page->json);
}

void page_write_memory(struct html_page *page)
{
	const struct memory_use *use = &page->analysis->memory;
	struct json_writer *json = &page->json;

	json_begin_object(json, "memory");
	json_integer(json, "peak", use->peak_bytes);
	json_integer(json, "limit", page->run->machine.memory_limit_bytes);
	json_boolean(json, "estimated", use->estimated);
	json_begin_array(json, "moments");
	if (known(use->peak_bytes))
		holders_over_time(page->run, CURVE_POINTS, write_slices, page);
	json_end_array(json);
	json_end_object(json);
	write_kill(page);
}
