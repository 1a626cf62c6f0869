tests_unit_SOURCES += \
	tests/lang/rules_test.c \
	tests/lang/run_test.c \
	tests/lang/story.c \
	tests/lang/story.h
