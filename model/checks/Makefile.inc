libscalerace_a_SOURCES += \
	model/checks/checks.c \
	model/checks/checks.def \
	model/checks/checks.h \
	model/checks/judge.c \
	model/checks/judge.h \
	model/checks/messages.c \
	model/checks/reasons.def \
	model/checks/user_cordon.c
