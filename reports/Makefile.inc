libscalerace_a_SOURCES +=
