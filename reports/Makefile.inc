libscalerace_a_SOURCES += \
	reports/compare.c \
	reports/compare.h \
	reports/compare_json.c \
	reports/compare_markdown.c \
	reports/error.c \
	reports/error.h \
	reports/explain.c \
	reports/explain.h \
	reports/explore.c \
	reports/explore.h \
	reports/firings.c \
	reports/firings.h \
	reports/output.c \
	reports/output.h \
	reports/story.c \
	reports/story.h \
	reports/sweep.c \
	reports/sweep.h \
	reports/topics.c \
	reports/topics.h \
	reports/verdict.c \
	reports/verdict.h \
	reports/verdict_json.c
