tests_unit_SOURCES += tests/edit.h tests/main.c tests/test.h
tests_unit_CPPFLAGS = $(AM_CPPFLAGS) $(CUNIT_CFLAGS) -DSOURCE_DIR='"$(abs_top_srcdir)"'
tests_unit_LDADD = libscalerace.a $(DEPS_LIBS) $(CUNIT_LIBS)
TESTS += tests/unit
EXTRA_DIST += tests/reports/schema-1.sqlite
EXTRA_DIST += tests/fuzz/run tests/fuzz/scenario_fuzz.c tests/fuzz/import_fuzz.c
EXTRA_DIST += tests/import/data

include tests/autoscaler/Makefile.inc
include tests/checks/Makefile.inc
include tests/cli/Makefile.inc
include tests/compare/Makefile.inc
include tests/import/Makefile.inc
include tests/kube/Makefile.inc
include tests/lang/Makefile.inc
include tests/mcm/Makefile.inc
include tests/mco/Makefile.inc
include tests/recordings/Makefile.inc
include tests/reports/Makefile.inc
include tests/search/Makefile.inc
include tests/sim/Makefile.inc
include tests/world/Makefile.inc
