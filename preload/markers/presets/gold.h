#ifndef PT_MARKERS_PRESETS_GOLD_H
#define PT_MARKERS_PRESETS_GOLD_H

/* Makes LTO a phase, if the linker's command loads LLVM's plugin for it. */
void gold_plugin_watch(void);

#endif
