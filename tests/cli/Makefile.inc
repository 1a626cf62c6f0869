# End-to-end tests; lib.sh says how to write one.
SHELL_TESTS =
SHELL_TESTS += tests/cli/compare_test.sh
SHELL_TESTS += tests/cli/docs_test.sh
SHELL_TESTS += tests/cli/explore_test.sh
SHELL_TESTS += tests/cli/import_test.sh
SHELL_TESTS += tests/cli/options_test.sh
SHELL_TESTS += tests/cli/plot_test.sh
SHELL_TESTS += tests/cli/run_test.sh
SHELL_TESTS += tests/cli/typed_text_test.sh
SHELL_TESTS += tests/cli/usage_test.sh

TESTS += $(SHELL_TESTS)
EXTRA_DIST += $(SHELL_TESTS) tests/cli/lib.sh
TEST_EXTENSIONS = .sh
SH_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER_FLAGS = --ignore-exit
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export SCALERACE='$(abs_top_builddir)/scalerace';
