libscalerace_a_SOURCES += \
	model/world/cloud.h \
	model/world/world.h
