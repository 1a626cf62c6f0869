tests_unit_SOURCES += \
	tests/checks/patience_test.c \
	tests/checks/switches_test.c \
	tests/checks/verdicts_test.c
