#include "io/filter.h"

#include "base/memory.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

static void advance(struct transfer *transfer, size_t taken, size_t given)
{
	transfer->from = bytes_after(transfer->from, taken);
	transfer->to += given;
	transfer->room -= given;
}

static bool gzip_recognizes(struct bytes head)
{
	return bytes_start(head, "\x1f\x8b");
}

static void *gzip_open(struct bytes head)
{
	enum {
		EXPECT_GZIP_HEADER = 16
	};
	z_stream *stream = ALLOCATE(z_stream, 1);

	(void)head;
	if (inflateInit2(stream, MAX_WBITS + EXPECT_GZIP_HEADER) == Z_OK)
		return stream;
	free(stream);
	return NULL;
}

static enum filter_state gzip_convert(void *state, struct transfer *transfer)
{
	z_stream *stream = state;

	/* Like gunzip, pass over zeros that pad the last member. */
	while (stream->total_in == 0 && transfer->from.size > 0 &&
	       transfer->from.data[0] == '\0')
		advance(transfer, 1, 0);

	uInt offered = (uInt)MIN(transfer->from.size, UINT_MAX);
	uInt room = (uInt)MIN(transfer->room, UINT_MAX);
	stream->next_in = (const Bytef *)transfer->from.data;
	stream->avail_in = offered;
	stream->next_out = (Bytef *)transfer->to;
	stream->avail_out = room;

	int status = inflate(stream, Z_NO_FLUSH);
	advance(transfer, offered - stream->avail_in, room - stream->avail_out);
	if (status == Z_STREAM_END)
		status = inflateReset(stream);
	if (status == Z_OK || status == Z_BUF_ERROR)
		return stream->total_in ? FILTER_MIDWAY : FILTER_AT_BOUNDARY;
	transfer->fault = stream->msg ? stream->msg : zError(status);
	return FILTER_FAILED;
}

static void gzip_close(void *state)
{
	inflateEnd(state);
	free(state);
}

const struct filter gzip_filter = {
	"gzip", gzip_recognizes, gzip_open, gzip_convert, gzip_close,
};

/* pzstd begins with a skippable frame. */
static bool zstd_recognizes(struct bytes head)
{
	return bytes_start(head, "\x28\xb5\x2f\xfd") ||
	       bytes_start(head, "\x50\x2a\x4d\x18");
}

static void *zstd_open(struct bytes head)
{
	(void)head;
	return ZSTD_createDStream();
}

static enum filter_state zstd_convert(void *state, struct transfer *transfer)
{
	ZSTD_inBuffer from = { transfer->from.data, transfer->from.size, 0 };
	ZSTD_outBuffer to = { transfer->to, transfer->room, 0 };
	size_t pending = ZSTD_decompressStream(state, &to, &from);

	if (ZSTD_isError(pending)) {
		transfer->fault = ZSTD_getErrorName(pending);
		return FILTER_FAILED;
	}
	advance(transfer, from.pos, to.pos);
	return pending ? FILTER_MIDWAY : FILTER_AT_BOUNDARY;
}

static void zstd_close(void *state)
{
	ZSTD_freeDStream(state);
}

const struct filter zstd_filter = {
	"zstd", zstd_recognizes, zstd_open, zstd_convert, zstd_close,
};

/* Detected by a byte order mark, or by four ASCII characters at the start. */
static const char *utf16_encoding(struct bytes head)
{
	const char *at = head.data;

	if (bytes_start(head, "\xff\xfe"))
		return "UTF-16LE";
	if (bytes_start(head, "\xfe\xff"))
		return "UTF-16BE";
	if (head.size < FILTER_HEAD_SIZE)
		return NULL;

	bool even = at[0] && at[2] && at[4] && at[6];
	bool odd = at[1] && at[3] && at[5] && at[7];
	if (even && !(at[1] | at[3] | at[5] | at[7]))
		return "UTF-16LE";
	return odd && !(at[0] | at[2] | at[4] | at[6]) ? "UTF-16BE" : NULL;
}

static bool utf16_recognizes(struct bytes head)
{
	return utf16_encoding(head) != NULL;
}

static void *utf16_open(struct bytes head)
{
	iconv_t converter = iconv_open("UTF-8", utf16_encoding(head));

	return (intptr_t)converter == -1 ? NULL : converter;
}

static enum filter_state utf16_convert(void *state, struct transfer *transfer)
{
	char *from = (char *)transfer->from.data;
	size_t status = iconv(state, &from, &transfer->from.size, &transfer->to,
	                      &transfer->room);

	transfer->from.data = from;
	if (status != (size_t)-1)
		return FILTER_AT_BOUNDARY;
	transfer->fault = "half of a surrogate pair";
	return errno == EILSEQ ? FILTER_FAILED : FILTER_MIDWAY;
}

static void utf16_close(void *state)
{
	iconv_close(state);
}

const struct filter utf16_filter = {
	"UTF-16", utf16_recognizes, utf16_open, utf16_convert, utf16_close,
};
