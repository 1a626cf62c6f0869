libscalerace_a_SOURCES += \
	scenarios/search/explanation.h \
	scenarios/search/results.c \
	scenarios/search/results.h
