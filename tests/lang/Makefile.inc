tests_unit_SOURCES += \
	tests/lang/run_test.c \
	tests/lang/story.c \
	tests/lang/story.h
