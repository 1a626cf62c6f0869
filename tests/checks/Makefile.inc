tests_unit_SOURCES += \
	tests/checks/switches_test.c \
	tests/checks/verdicts_test.c
