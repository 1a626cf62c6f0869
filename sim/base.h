// The few primitives that every folder uses.
#ifndef SIM_BASE_H
#define SIM_BASE_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, Type, member)                                                        \
    ((Type *)(void *)((char *)(pointer)-offsetof(Type, member)))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define BYTE_SIZED __attribute__((packed))

// For speed: what is seldom needed stays apart, so that its caller is small and saves no registers.
#define OUT_OF_LINE __attribute__((noinline))
#define COLD __attribute__((noinline, cold))

// For one that is only quick with constant arguments.
#define ALWAYS_INLINE __attribute__((always_inline))

// For a hot function that other files call. clang objects to `inline` on one that uses statics.
#ifdef __clang__
#define INLINE_HINT
#else
#define INLINE_HINT inline
#endif

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

// An assertion that costs too much for a search. Only test builds run it.
#ifdef SLOW_CHECKS
#define check_slowly(condition) assert(condition)
#else
#define check_slowly(condition) ((void)(0 && (condition)))
#endif

#endif
