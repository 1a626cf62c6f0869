libscalerace_a_SOURCES += \
	scenarios/compare/bisect.c \
	scenarios/compare/bisect.h \
	scenarios/compare/compare.c \
	scenarios/compare/compare.h \
	scenarios/compare/comparison.c \
	scenarios/compare/comparison.h \
	scenarios/compare/differences.c \
	scenarios/compare/differences.h \
	scenarios/compare/flaws.c \
	scenarios/compare/flaws.h \
	scenarios/compare/measures.c \
	scenarios/compare/measures.h \
	scenarios/compare/statistics.c \
	scenarios/compare/statistics.h
