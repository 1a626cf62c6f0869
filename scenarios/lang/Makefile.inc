libscalerace_a_SOURCES += \
	scenarios/lang/conditions.h \
	scenarios/lang/document.h \
	scenarios/lang/reader.h \
	scenarios/lang/record.c \
	scenarios/lang/record.h \
	scenarios/lang/reference.h \
	scenarios/lang/run.h \
	scenarios/lang/scenario.h \
	scenarios/lang/schedule.h \
	scenarios/lang/syntax.h
