libscalerace_a_SOURCES += \
	reports/format/ci.c \
	reports/format/ci.h \
	reports/format/escape.c \
	reports/format/escape.h \
	reports/format/json.c \
	reports/format/json.h \
	reports/format/listing.c \
	reports/format/listing.h \
	reports/format/terminal.c \
	reports/format/terminal.h \
	reports/format/wording.c \
	reports/format/wording.h
