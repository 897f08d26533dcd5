#!/bin/sh
# what: Under fakeroot and faketime, which preload libraries of their own, children see their fictions.
# runs: 2
if ! command -v fakeroot >/dev/null || ! command -v faketime >/dev/null; then
	echo 'needs fakeroot and faketime'
	exit 77
fi
fakeroot sh -c 'touch file; chown 12:34 file; leaf; stat -c %u:%g file'
faketime '2001-02-03 04:05:06' sh -c 'leaf; date +%F'
