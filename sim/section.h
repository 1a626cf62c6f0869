// Arrays that the linker gathers: each item is declared where it belongs, in any file.
#ifndef SIM_SECTION_H
#define SIM_SECTION_H

// SECTION_ARRAY declares NAME_begin and NAME_end, and IN_SECTION is an item's attribute. Align the
// type to its size, so that no compiler pads between items. Their order depends on the link.
#ifdef __APPLE__
#define SECTION_ARRAY(Type, name)                                                                  \
    extern Type name##_begin[] __asm__("section$start$__DATA$" #name);                             \
    extern Type name##_end[] __asm__("section$end$__DATA$" #name)
#define IN_SECTION(name) __attribute__((used, section("__DATA," #name), no_sanitize("address")))
#else
#define SECTION_ARRAY(Type, name)                                                                  \
    extern Type name##_begin[] __asm__("__start_" #name) __attribute__((weak));                    \
    extern Type name##_end[] __asm__("__stop_" #name) __attribute__((weak))
#define IN_SECTION(name) __attribute__((used, section(#name)))
#endif

#endif
