libscalerace_a_SOURCES += \
	scenarios/lang/conditions.c \
	scenarios/lang/conditions.h \
	scenarios/lang/document.c \
	scenarios/lang/document.h \
	scenarios/lang/document_parse.c \
	scenarios/lang/document_print.c \
	scenarios/lang/key_types.c \
	scenarios/lang/names.c \
	scenarios/lang/reader.c \
	scenarios/lang/reader.h \
	scenarios/lang/record.c \
	scenarios/lang/record.h \
	scenarios/lang/reference.h \
	scenarios/lang/request_pattern.c \
	scenarios/lang/run.h \
	scenarios/lang/scenario.h \
	scenarios/lang/schedule.h \
	scenarios/lang/syntax.c \
	scenarios/lang/syntax.h
