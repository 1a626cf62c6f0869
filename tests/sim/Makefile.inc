tests_unit_SOURCES += \
	tests/sim/agenda_test.c
