libscalerace_a_SOURCES += \
	model/mco/controller.h \
	model/mco/cordon.c \
	model/mco/daemon.c \
	model/mco/daemon.h \
	model/mco/drain_controller.c \
	model/mco/kubectl.c \
	model/mco/mco.c \
	model/mco/mco.h \
	model/mco/pool_controller.c \
	model/mco/ticker.h
