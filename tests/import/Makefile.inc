tests_unit_SOURCES += \
	tests/import/cluster_test.c \
	tests/import/dump_test.c \
	tests/import/importer.c \
	tests/import/importer.h
