libscalerace_a_SOURCES += \
	reports/ci.c \
	reports/ci.h \
	reports/colour.c \
	reports/colour.h \
	reports/database.c \
	reports/database.h \
	reports/error.c \
	reports/error.h \
	reports/escape.c \
	reports/escape.h \
	reports/findings.c \
	reports/findings.h \
	reports/json.c \
	reports/json.h \
	reports/layout.c \
	reports/layout.h \
	reports/output.c \
	reports/output.h \
	reports/pack.c \
	reports/pack.h \
	reports/store.h \
	reports/store_load.c \
	reports/store_merge.c \
	reports/store_save.c
