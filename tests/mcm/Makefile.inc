tests_unit_SOURCES += \
	tests/mcm/deployment_test.c \
	tests/mcm/drain_test.c \
	tests/mcm/error_paths_test.c \
	tests/mcm/in_place_deployment_test.c \
	tests/mcm/in_place_machine_test.c \
	tests/mcm/machine_test.c \
	tests/mcm/stand.c \
	tests/mcm/stand.h \
	tests/mcm/zones_test.c
