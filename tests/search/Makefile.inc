tests_unit_SOURCES += \
	tests/search/explore_test.c \
	tests/search/search_test.c \
	tests/search/toy.c \
	tests/search/toy.h
