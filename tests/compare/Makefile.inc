tests_unit_SOURCES += \
	tests/compare/differences_test.c \
	tests/compare/statistics_test.c
