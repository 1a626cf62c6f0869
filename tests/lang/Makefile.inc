tests_unit_SOURCES += \
	tests/lang/story.h
