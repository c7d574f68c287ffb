/* Converts half and bfloat16 values, given as their bits, to and from float, for kernels.c.
 * Rounding is to the nearest even. Every branch can be compiled as a select, so that loops over
 * these functions vectorise. */
#ifndef RUNTIME_KERNELS_SHORT_FLOATS_H
#define RUNTIME_KERNELS_SHORT_FLOATS_H

#include <stdint.h>
#include <string.h>

static inline float float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A selection by masks. GCC does not vectorise a conditional whose side may raise an exception. */
static inline uint32_t either(int condition, uint32_t if_true, uint32_t if_false)
{
    uint32_t mask = 0U - (uint32_t)condition;
    return (if_true & mask) | (if_false & ~mask);
}

static inline float bfloat16_widen(uint16_t bits)
{
    return float_of_bits((uint32_t)bits << 16);
}

static inline uint16_t bfloat16_narrow(float value)
{
    uint32_t bits = bits_of_float(value), rounded = bits + 0x7fffU + (bits >> 16 & 1U);
    return (uint16_t)(((bits & 0x7fffffffU) > 0x7f800000U ? bits | 0x00400000U : rounded) >> 16);
}

/* A float's exponent is biased by 112 more than a half's, and it has 13 more bits of fraction. */
static inline float half_widen(uint16_t bits)
{
    uint32_t size = bits & 0x7fffU;
    uint32_t normal = (size << 13) + ((size >= 0x7c00U ? 2 * 112U : 112U) << 23);
    uint32_t tiny = bits_of_float((float)(int32_t)size * 0x1p-24F);
    return float_of_bits(either(size < 0x0400U, tiny, normal) | (uint32_t)(bits & 0x8000U) << 16);
}

static inline uint16_t half_narrow(float value)
{
    uint32_t bits = bits_of_float(value), size = bits & 0x7fffffffU;
    uint32_t normal = (size - (112U << 23) + 0x0fffU + (size >> 13 & 1U)) >> 13;
    /* Next to 0.5, floats are as far apart as the tiny halves, so this sum does the rounding. */
    uint32_t tiny = bits_of_float(float_of_bits(size) + 0.5F) - bits_of_float(0.5F);
    uint32_t result = either(size >= (143U << 23), size > 0x7f800000U ? 0x7e00U : 0x7c00U,
                             either(size < (113U << 23), tiny, normal));
    return (uint16_t)(result | (bits >> 16 & 0x8000U));
}

#endif
