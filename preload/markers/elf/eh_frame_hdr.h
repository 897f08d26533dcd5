#ifndef PT_MARKERS_ELF_EH_FRAME_HDR_H
#define PT_MARKERS_ELF_EH_FRAME_HDR_H

/* .eh_frame_hdr, the sorted index of a file's unwind information. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	DW_EH_PE_udata4 = 0x03,
	DW_EH_PE_pcrel_sdata4 = 0x1b,
	DW_EH_PE_datarel_sdata4 = 0x3b,
};

/* Offsets from the header to a function and to its unwind information. */
struct eh_frame_entry {
	int32_t start, fde;
};

/* In the one form that linkers write. */
struct eh_frame_hdr {
	uint8_t version, eh_frame_ptr_enc, fde_count_enc, table_enc;
	int32_t eh_frame_ptr;
	uint32_t fde_count;
	struct eh_frame_entry table[];
};

/* Accepts NULL. */
static inline bool eh_frame_has_table(const struct eh_frame_hdr *header)
{
	return header && header->eh_frame_ptr_enc == DW_EH_PE_pcrel_sdata4 &&
	       header->fde_count_enc == DW_EH_PE_udata4 &&
	       header->table_enc == DW_EH_PE_datarel_sdata4 &&
	       header->fde_count > 0;
}

/* The last entry that starts at or before `offset`, or else the first. */
static inline struct eh_frame_entry
eh_frame_find(const struct eh_frame_hdr *header, int64_t offset)
{
	size_t low = 0, high = header->fde_count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (header->table[middle].start <= offset)
			low = middle;
		else
			high = middle;
	}
	return header->table[low];
}

#endif
