tests_unit_SOURCES += \
	tests/reports/durability_test.c \
	tests/reports/escape_test.c \
	tests/reports/fixture_test.c \
	tests/reports/palette_test.c \
	tests/reports/plot_test.c \
	tests/reports/sample.c \
	tests/reports/sample.h \
	tests/reports/store_test.c
