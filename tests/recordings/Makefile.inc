tests_unit_SOURCES += \
	tests/recordings/history.c \
	tests/recordings/history.h \
	tests/recordings/recordings_test.c

EXTRA_DIST += tests/recordings/data
