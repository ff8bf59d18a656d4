// decks/orbits through slope.h alone. Run in that folder, it prints the peak after 20 frames, then
// each cell of that frame's grid.
#include <math.h>
#include <slope.h>
#include <stdio.h>

enum { STARS = 256, CELLS = 384, HALO = 64, FRAMES = 20 };

static double peak = 1;
static uint32_t grid[CELLS * CELLS];

static int read_peak(void *user, double values[4]) {
    values[0] = *(double *)user;
    return 1;
}

static void after_view(void *user, slope_pass *view, const slope_frame *frame) {
    (void)user, (void)frame;
    uint32_t brightest = 0;
    slope_buffer_read(slope_pass_buffer(view, 1), 0, &brightest, sizeof brightest);
    peak = 0.9 * peak + 0.1 * fmax(1, brightest / 256.0);
    if (slope_pass_draws(view) == FRAMES)
        slope_buffer_read(slope_pass_buffer(view, 0), 0, grid, sizeof grid);
    slope_buffer_fill(slope_pass_buffer(view, 0), 0);
    slope_buffer_fill(slope_pass_buffer(view, 1), 0);
}

int main(void) {
    slope_engine *engine =
        slope_engine_create(&(slope_engine_desc){.sink = {slope_print_diagnostic}});
    if (!engine)
        return 3;
    slope_pass *sim =
        slope_pass_from_file(engine, "sim.frag",
                             &(slope_pass_desc){STARS, STARS, .format = SLOPE_RGBA32F,
                                                .sampling = {SLOPE_NEAREST}, .hidden = true});
    slope_pass *view = slope_pass_from_file(engine, "view.frag", NULL);
    if (!sim || !view)
        return 1;

    static float halo[HALO][HALO];
    for (int y = 0; y < HALO; y++)
        for (int x = 0; x < HALO; x++)
            halo[y][x] = (float)exp(
                -6 * (pow((2.0 * x + 1) / HALO - 1, 2) + pow((2.0 * y + 1) / HALO - 1, 2)));
    slope_pass_set_data(sim, "halo", *halo, HALO, HALO, 1, (slope_sampling){0});
    slope_pass_set_self(sim, "stars", 0);
    slope_pass_set(sim, "twist", 7);
    slope_pass_set(sim, "oval", 0.72);
    slope_pass_set(sim, "haloPull", 0.03);
    slope_pass_alloc_buffer(sim, 0, sizeof grid);
    slope_pass_alloc_buffer(sim, 1, sizeof(uint32_t));

    slope_pass_share_buffer(view, 0, sim, 0);
    slope_pass_share_buffer(view, 1, sim, 1);
    slope_pass_bind(view, "peak", read_peak, &peak);
    slope_pass_set_updater(view, after_view, NULL);

    slope_frame frame = {.width = 720, .height = 720};
    for (int i = 0; i < FRAMES; i++) {
        slope_pass_draw(sim, &frame);
        slope_pass_draw(view, &frame);
        slope_frame_advance(&frame, 1.0 / 60);
    }
    printf("%.9f\n", peak);
    for (int i = 0; i < CELLS * CELLS; i++)
        printf("%u\n", grid[i]);
    slope_engine_destroy(engine);
    return 0;
}
