#include "model/label.h"

void phase_label(struct buffer *label, const struct phase *phase)
{
	buffer_add_text(label, phase->name);
	for (const char *const *arg = phase->args; *arg; arg++) {
		buffer_add_text(label, arg == phase->args ? "(" : ", ");
		buffer_add_text(label, *arg);
	}
	if (*phase->args)
		buffer_add_char(label, ')');
}
