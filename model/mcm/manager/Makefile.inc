libscalerace_a_SOURCES += \
	model/mcm/manager/deployment.c \
	model/mcm/manager/deployment.h \
	model/mcm/manager/deployment_status.c \
	model/mcm/manager/in_place.c \
	model/mcm/manager/in_place.h \
	model/mcm/manager/in_place_select.c \
	model/mcm/manager/in_place_transfer.c \
	model/mcm/manager/machineset.c \
	model/mcm/manager/machineset.h \
	model/mcm/manager/manager.c \
	model/mcm/manager/manager.h \
	model/mcm/manager/marks.c \
	model/mcm/manager/newest_set.c \
	model/mcm/manager/overshoot.c \
	model/mcm/manager/recreate.c \
	model/mcm/manager/replicas.c \
	model/mcm/manager/rolling.c \
	model/mcm/manager/rollout_nodes.c \
	model/mcm/manager/scaling.c \
	model/mcm/manager/set_preservation.c \
	model/mcm/manager/victims.c
