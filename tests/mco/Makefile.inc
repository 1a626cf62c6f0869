tests_unit_SOURCES += \
	tests/mco/mco_test.c
