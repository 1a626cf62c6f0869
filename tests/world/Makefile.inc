tests_unit_SOURCES += \
	tests/world/cloud_test.c \
	tests/world/fixture.c \
	tests/world/fixture.h \
	tests/world/nodes_test.c \
	tests/world/pods_test.c \
	tests/world/production_test.c \
	tests/world/property_test.c
