tests_unit_SOURCES += \
	tests/sim/agenda_test.c \
	tests/sim/task_test.c
