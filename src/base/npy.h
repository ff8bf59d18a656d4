// NumPy's .npy files, in and out.
#pragma once

#include "base/image.h"
#include "base/text.h"

enum { NPY_MOST_DIMENSIONS = 32 };

// A view of a file's bytes.
struct npy {
    char kind;    // 'f', 'i', 'u' or 'b'
    size_t width; // bytes in one number
    bool complex; // then the last dimension, of 2, is the real and imaginary parts
    bool big_endian, fortran_order;
    int dimensions;
    size_t shape[NPY_MOST_DIMENSIONS + 1], count;
    const uint8_t *elements;
};

bool npy_recognise(const void *data, size_t size);
bool npy_parse(const void *data, size_t size, struct npy *array, struct refusal *refusal);
// Describes the array as a float texture, with no pixels yet.
bool npy_as_image(const struct npy *array, struct image *image, struct refusal *refusal);
// These give `count` values in C order, from malloc. As texels, uint8 reads 0 to 1 and other
// integers keep their value. As words, each is a float, an int or a uint, by its kind.
float *npy_texels(const struct npy *array);
uint32_t *npy_words(const struct npy *array, struct refusal *refusal);
// Writes a file of shape (height, width, 4).
void npy_encode(const float *rgba, int width, int height, struct text *file);
