// PNG output: the Up filter, then libdeflate at its fastest.
#include "base/png.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { FILTER_UP = 2, COLOUR_RGB = 2, COLOUR_RGBA = 6, LARGEST_CHUNK = 1 << 30 };

static void add_number(struct text *file, uint32_t number) {
    text_append(file, &(uint32_t){htonl(number)}, 4);
}

static void add_chunk(struct text *file, const char *type, const void *data, size_t size) {
    add_number(file, (uint32_t)size);
    text_add(file, type);
    text_append(file, data, size);
    add_number(file, libdeflate_crc32(0, file->data + file->size - size - 4, size + 4));
}

// Subtracts a pixel's four bytes at once. With three channels each store runs one byte over, into
// what is written next.
static void filter_row(uint8_t *out, const uint8_t *row, const uint8_t *above, size_t width,
                       size_t channels) {
    const uint32_t high = 0x80808080;
    for (size_t x = 0; x < width; x++) {
        uint32_t a, b;
        memcpy(&a, row + x * 4, 4);
        memcpy(&b, above + x * 4, 4);
        uint32_t difference = ((a | high) - (b & ~high)) ^ ((a ^ ~b) & high);
        memcpy(out + x * channels, &difference, 4);
    }
}

void png_encode(const uint8_t *rgba, int width, int height, bool opaque, struct text *file) {
    size_t channels = opaque ? 3 : 4, stride = (size_t)width * 4;
    size_t line = 1 + width * channels, size = line * height;
    uint8_t *filtered = memory_resize(NULL, size + 1), *zeros = memory_alloc(stride);
    for (int y = 0; y < height; y++) {
        const uint8_t *row = rgba + (height - 1 - y) * stride;
        filtered[y * line] = FILTER_UP;
        filter_row(filtered + y * line + 1, row, y ? row + stride : zeros, width, channels);
    }

    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (!compressor)
        abort();
    size_t bound = libdeflate_zlib_compress_bound(compressor, size);
    uint8_t *packed = memory_resize(NULL, bound);
    size_t packed_size = libdeflate_zlib_compress(compressor, filtered, size, packed, bound);

    uint8_t header[13] = {[8] = 8, [9] = opaque ? COLOUR_RGB : COLOUR_RGBA};
    memcpy(header, (uint32_t[]){htonl(width), htonl(height)}, 8);
    file->size = 0;
    text_add(file, "\x89PNG\r\n\x1A\n");
    add_chunk(file, "IHDR", header, sizeof header);
    for (size_t done = 0; done < packed_size; done += LARGEST_CHUNK)
        add_chunk(file, "IDAT", packed + done, MIN(packed_size - done, LARGEST_CHUNK));
    add_chunk(file, "IEND", "", 0);

    libdeflate_free_compressor(compressor);
    free(packed);
    free(filtered);
    free(zeros);
}
