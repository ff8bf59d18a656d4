// Video through ffmpeg.
#include "cli/export.h"

#include <errno.h>
#include <string.h>

// Players assume BT.709 for a large picture, where ffmpeg would convert by BT.601. 4:2:0 needs even
// sides, so an odd one repeats its last row or column.
#define TO_YUV "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format=yuv420p"
#define TAGS " -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"
#define H264 "-xerror -c:v libx264 -preset superfast -crf 14" TAGS

static const struct container {
    const char *suffix, *filters, *options;
    bool even;
    double fastest; // frames a second; 0 for any rate
} containers[] = {
    {".mp4", TO_YUV, H264 " -movflags +faststart -f mp4", true},
    {".mov", TO_YUV, H264 " -movflags +faststart -f mov", true},
    {".mkv", TO_YUV, H264 " -f matroska", true},
    {".webm", TO_YUV,
     "-c:v libvpx-vp9 -crf 18 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1" TAGS " -f webm",
     false},
    // One palette for the whole film would keep every frame in memory. Browsers hold a frame of
    // under 20 ms for 100.
    {".gif", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1", "-f gif",
     false, 50},
};

static const struct container *container_for(const char *name) {
    for (int i = 0; i < COUNT(containers); i++)
        if (string_ends(name, containers[i].suffix))
            return &containers[i];
    return NULL;
}

bool video_is_named(const char *name) {
    return container_for(name);
}

static int start_ffmpeg(struct video *video, const struct export_desc *desc) {
    struct arena *arena = &video->draft.arena;
    const struct container *container = container_for(desc->name);
    int right = container->even && desc->size[0] % 2, bottom = container->even && desc->size[1] % 2;
    const char *padding =
        right || bottom
            ? arena_format(arena,
                           "format=gbrp,pad=iw+%d:ih+%d,fillborders=right=%d:bottom=%d:mode=smear,",
                           right, bottom, right, bottom)
            : "";
    char *words =
        arena_format(arena,
                     "ffmpeg -nostdin -loglevel error -y -f rawvideo -pix_fmt rgb0 -s %dx%d "
                     "-framerate %.10g -i pipe:0 -vf vflip,%s%s -fflags +bitexact %s",
                     desc->size[0], desc->size[1],
                     container->fastest > 0 ? MIN(desc->fps, container->fastest) : desc->fps,
                     padding, container->filters, container->options);
    LIST(const char *) arguments = {0};
    for (char *word; (word = strsep(&words, " "));)
        PUSH(arena, arguments, word);
    PUSH(arena, arguments,
         arena_format(arena, "file:%s",
                      video->draft.temporary ? video->draft.temporary : video->draft.path));
    PUSH(arena, arguments, NULL);
    return child_start(&video->ffmpeg, "ffmpeg", arguments.items);
}

bool video_open(struct video *video, const struct export_desc *desc, const slope_sink *sink) {
    int error = draft_open(&video->draft, desc->name);
    if (error)
        report_unwritable(sink, desc->name, error);
    else if ((error = start_ffmpeg(video, desc)))
        report_error(sink, "ffmpeg", NOWHERE,
                     "video needs the program ffmpeg, which %s; or write frames, as out%%04d.png",
                     error == ENOENT ? "is not on the PATH. Install it" : "would not start");
    if (error)
        draft_close(&video->draft, error);
    return !error;
}

void video_close(struct video *video, const char *name, bool whole, const slope_sink *sink) {
    if (!whole)
        child_kill(&video->ffmpeg);
    bool finished = whole && child_finish(&video->ffmpeg);
    int error = draft_close(&video->draft, finished ? 0 : ECANCELED);
    if (whole && !finished)
        report_error(sink, "ffmpeg", NOWHERE, "ffmpeg failed, so '%s' was not written", name);
    else if (whole && error)
        report_unwritable(sink, name, error);
}
