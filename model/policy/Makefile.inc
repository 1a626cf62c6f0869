libscalerace_a_SOURCES += \
	model/policy/flags.def \
	model/policy/flags_autoscaler.def \
	model/policy/flags_mcm.def \
	model/policy/policy.c \
	model/policy/policy.h \
	model/policy/rules.c \
	model/policy/rules.h \
	model/policy/switches.def \
	model/policy/switches_autoscaler.def \
	model/policy/switches_mcm.def \
	model/policy/switches_mco.def
