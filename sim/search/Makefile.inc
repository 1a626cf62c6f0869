libscalerace_a_SOURCES += \
	sim/search/aim.c \
	sim/search/aim.h \
	sim/search/batch.h \
	sim/search/exhaustive.c \
	sim/search/random.c \
	sim/search/search.c \
	sim/search/search.h \
	sim/search/shrink.c \
	sim/search/shrink.h \
	sim/search/subject.c \
	sim/search/subject.h \
	sim/search/survey.c \
	sim/search/survey.h \
	sim/search/tally.c \
	sim/search/tally.h
