// What differs from one Unix to the next. A port starts here.
#pragma once

#include <stdbool.h>

// A path that starts this very program again.
const char *system_own_program(void);
// Whether the file watcher hears that a writer has closed its file.
bool system_reports_closes(void);
// How to raise the limit on watches.
const char *system_watch_advice(void);
