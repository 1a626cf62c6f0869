tests_unit_SOURCES += \
	tests/search/search_test.c \
	tests/search/toy.c \
	tests/search/toy.h
