tests_unit_SOURCES +=
