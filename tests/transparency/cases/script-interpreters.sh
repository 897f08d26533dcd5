#!/bin/sh
# what: Scripts get their interpreter's argument and their own name, however they nest.
# runs: 1
printf '#!/bin/echo one argument\n' >inner
printf '#!./inner\n' >outer
printf '#!/usr/bin/env sh\nleaf say searched\n' >searched
printf '#!/absent\n' >broken
chmod +x inner outer searched broken
./inner
./outer
./searched
./broken 2>/dev/null
echo "broken: $?"
