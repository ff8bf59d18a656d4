// The .npy reader, for textures and for buffers.
#include "base/npy.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct refusal refusal;
    struct image image = {0};
    struct npy array;
    if (npy_recognise(data, size))
        image_decode(data, size, (struct image_limits){4096, 64 * MEBIBYTE}, true, &image,
                     &refusal);
    free(image.pixels);
    if (npy_parse(data, size, &array, &refusal))
        free(npy_words(&array, &refusal));
    return 0;
}
