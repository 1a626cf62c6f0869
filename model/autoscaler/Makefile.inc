libscalerace_a_SOURCES += \
	model/autoscaler/defaults.h \
	model/autoscaler/steps.c \
	model/autoscaler/steps.h \
	model/autoscaler/writes.c \
	model/autoscaler/writes.h
