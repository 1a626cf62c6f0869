libscalerace_a_SOURCES += \
	reports/store/comparisons.c \
	reports/store/comparisons.h \
	reports/store/database.c \
	reports/store/database.h \
	reports/store/latest.c \
	reports/store/latest.h \
	reports/store/layout.c \
	reports/store/layout.h \
	reports/store/load.c \
	reports/store/merge.c \
	reports/store/pack.c \
	reports/store/pack.h \
	reports/store/save.c \
	reports/store/schema.c \
	reports/store/schema.h \
	reports/store/searches.c \
	reports/store/searches.h \
	reports/store/store.h
