libscalerace_a_SOURCES += \
	model/mcm/provider/api_check.c \
	model/mcm/provider/creation.c \
	model/mcm/provider/deletion.c \
	model/mcm/provider/drain.c \
	model/mcm/provider/drain.h \
	model/mcm/provider/evict.c \
	model/mcm/provider/evict_volumes.c \
	model/mcm/provider/health.c \
	model/mcm/provider/in_place.c \
	model/mcm/provider/machine.c \
	model/mcm/provider/machineclass.c \
	model/mcm/provider/node.c \
	model/mcm/provider/orphans.c \
	model/mcm/provider/preservation.c \
	model/mcm/provider/preserve.c \
	model/mcm/provider/preserve.h \
	model/mcm/provider/provider.c \
	model/mcm/provider/provider.h \
	model/mcm/provider/status.c
