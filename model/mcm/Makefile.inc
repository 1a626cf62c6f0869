libscalerace_a_SOURCES += \
	model/mcm/mcm.c \
	model/mcm/mcm.h \
	model/mcm/nodeops.c \
	model/mcm/nodeops.h \
	model/mcm/options.c \
	model/mcm/options.h

include model/mcm/manager/Makefile.inc
include model/mcm/provider/Makefile.inc
