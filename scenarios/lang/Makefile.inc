libscalerace_a_SOURCES += \
	scenarios/lang/record.c \
	scenarios/lang/record.h
