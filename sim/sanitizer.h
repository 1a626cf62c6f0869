// Tells AddressSanitizer about memory that we manage ourselves. Costs nothing in other builds.
#ifndef SIM_SANITIZER_H
#define SIM_SANITIZER_H

#if defined(__SANITIZE_ADDRESS__)
#define SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SANITIZED 1
#endif
#endif

#ifdef SANITIZED
#include <sanitizer/asan_interface.h>
#define IS_SANITIZED true
#define sanitizer_allow __asan_unpoison_memory_region
#define sanitizer_forbid __asan_poison_memory_region
#else
#define IS_SANITIZED false
#define sanitizer_allow(start, size) ((void)0)
#define sanitizer_forbid(start, size) ((void)0)
#endif

#endif
