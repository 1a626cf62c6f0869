libscalerace_a_SOURCES += \
	model/world/agent.c \
	model/world/alarm.c \
	model/world/alarm.h \
	model/world/budget.c \
	model/world/cloud.c \
	model/world/cloud.h \
	model/world/disruption.c \
	model/world/kubelet.c \
	model/world/lease.c \
	model/world/lifecycle.c \
	model/world/parts.h \
	model/world/pods.c \
	model/world/scheduler.c \
	model/world/vacancy.c \
	model/world/vacancy.h \
	model/world/volumes.c \
	model/world/workloads.c \
	model/world/world.c \
	model/world/world.h
