// Stepping a show the same way every time, with a speaker's input played back.
#include "show/show.h"

#include <string.h>

struct rehearsal rehearsal_begin(struct show *show, struct version *version, int slide,
                                 const struct deck_input *input, double rate) {
    static const struct deck_input no_input;
    rate = deck_rate(version->deck, rate);
    show->frame.width = version->deck->size[0];
    show->frame.height = version->deck->size[1];
    show->frame.delta = 1 / rate;
    memcpy(show->frame.date, (double[]){2000, 0, 1, 0}, sizeof show->frame.date);
    show_commit(show, version, slide, NULL);
    return (struct rehearsal){show, input ? input : &no_input, .rate = rate};
}

static void play(struct show *show, const struct deck_event *event) {
    if (event->slide >= 0)
        show_go(show, event->slide);
    if (event->has_mouse)
        slope_frame_point(&show->frame, event->mouse[0], event->mouse[1], event->mouse[2] != 0);
    EACH (setting, event->settings)
        show_apply(show, setting);
}

void rehearsal_run(struct rehearsal *rehearsal, int until, bool seen) {
    struct show *show = rehearsal->show;
    const struct deck_event *events = rehearsal->input->events.items;
    int count = rehearsal->input->events.count;
    bool skips = !seen && show_can_skip(show);
    while (rehearsal->next_frame < until) {
        int frame = rehearsal->next_frame;
        while (rehearsal->next_event < count && events[rehearsal->next_event].frame <= frame)
            play(show, &events[rehearsal->next_event++]);
        int quiet_until =
            rehearsal->next_event < count ? MIN(events[rehearsal->next_event].frame, until) : until;
        rehearsal->next_frame = skips ? quiet_until : frame + 1;
        if (skips)
            show_skip(show, quiet_until - frame, rehearsal->rate);
        else
            show_step(show, rehearsal->rate);
    }
}
