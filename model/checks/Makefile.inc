libscalerace_a_SOURCES += \
	model/checks/budget.c \
	model/checks/census.c \
	model/checks/census.h \
	model/checks/checks.c \
	model/checks/checks.def \
	model/checks/checks.h \
	model/checks/converges.c \
	model/checks/drained.c \
	model/checks/force.c \
	model/checks/force.h \
	model/checks/leak.c \
	model/checks/messages.c \
	model/checks/monitor.c \
	model/checks/monitor.h \
	model/checks/one_replacement.c \
	model/checks/preservation_expires.c \
	model/checks/preservation_honoured.c \
	model/checks/preserved_drained.c \
	model/checks/reasons.def \
	model/checks/rollout_bounds.c \
	model/checks/scale_down.c \
	model/checks/stranded_cordon.c \
	model/checks/user_cordon.c \
	model/checks/wasted_machine.c
