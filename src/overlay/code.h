// The source that is on screen.
#pragma once

#include "overlay/overlay.h"

struct code_line {
    const char *text;  // tabs are spaces by now
    uint32_t *colours; // for each byte
    int file_line;     // which differs from its own number for source that is written in the deck
    bool changed;
};

struct code {
    struct version *latest;
    struct arena arena; // of the text that is shown
    const char *pass, *path, *text;
    LIST(struct code_line) lines;
    int focus, scrolled, zoom;
    bool coloured;
};

void highlight(struct code *code);
