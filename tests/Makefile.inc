tests_unit_SOURCES += \
	tests/analysis/compare/differences_test.c \
	tests/analysis/compare/statistics_test.c \
	tests/analysis/search/branch_test.c \
	tests/analysis/search/explore_test.c \
	tests/analysis/search/invent_test.c \
	tests/analysis/search/library_probes_test.c \
	tests/analysis/search/rest_test.c \
	tests/analysis/sweep/record_test.c \
	tests/cluster/import/cluster_test.c \
	tests/cluster/import/dump_test.c \
	tests/cluster/import/importer.c \
	tests/cluster/import/importer.h \
	tests/cluster/import/incident_test.c \
	tests/cluster/import/settings_test.c \
	tests/cluster/play/proxy_test.c \
	tests/cluster/play/wire_test.c \
	tests/edit.h \
	tests/lang/cluster_keys_test.c \
	tests/lang/demand_test.c \
	tests/lang/document_test.c \
	tests/lang/loader_test.c \
	tests/lang/metadata_test.c \
	tests/lang/predicate_test.c \
	tests/lang/rules_test.c \
	tests/lang/script/engine_test.c \
	tests/lang/script/property_test.c \
	tests/lang/script/sandbox_test.c \
	tests/lang/script/scripted.c \
	tests/lang/script/scripted.h \
	tests/lang/story.c \
	tests/lang/story.h \
	tests/lang/syntax_test.c \
	tests/main.c \
	tests/model/autoscaler/cluster_state_test.c \
	tests/model/autoscaler/loop_test.c \
	tests/model/autoscaler/provider_test.c \
	tests/model/autoscaler/rig.c \
	tests/model/autoscaler/rig.h \
	tests/model/autoscaler/scale_down_test.c \
	tests/model/autoscaler/scale_up_test.c \
	tests/model/autoscaler/story_test.c \
	tests/model/autoscaler/workloads_test.c \
	tests/model/checks/autoscaling_test.c \
	tests/model/checks/drain_test.c \
	tests/model/checks/evidence_test.c \
	tests/model/checks/overtime_test.c \
	tests/model/checks/patience_test.c \
	tests/model/checks/preservation_test.c \
	tests/model/checks/scaling_test.c \
	tests/model/checks/stream.c \
	tests/model/checks/stream.h \
	tests/model/checks/switches_test.c \
	tests/model/checks/verdicts_test.c \
	tests/model/gardener/watchdog_test.c \
	tests/model/gardener/worker_test.c \
	tests/model/kube/client_test.c \
	tests/model/kube/relist_test.c \
	tests/model/kube/rig.c \
	tests/model/kube/rig.h \
	tests/model/kube/store_test.c \
	tests/model/kube/workqueue_test.c \
	tests/model/mcm/deployment_test.c \
	tests/model/mcm/drain_test.c \
	tests/model/mcm/error_paths_test.c \
	tests/model/mcm/health_test.c \
	tests/model/mcm/in_place_deployment_test.c \
	tests/model/mcm/in_place_machine_test.c \
	tests/model/mcm/machine_test.c \
	tests/model/mcm/machineset_test.c \
	tests/model/mcm/stand.c \
	tests/model/mcm/stand.h \
	tests/model/mcm/zones_test.c \
	tests/model/mco/mco_test.c \
	tests/model/objects/edges_test.c \
	tests/model/objects/field_test.c \
	tests/model/objects/fit_test.c \
	tests/model/objects/name_table_test.c \
	tests/model/objects/store_test.c \
	tests/model/objects/table_test.c \
	tests/model/world/cloud_test.c \
	tests/model/world/fixture.c \
	tests/model/world/fixture.h \
	tests/model/world/nodes_test.c \
	tests/model/world/placement_test.c \
	tests/model/world/pods_test.c \
	tests/model/world/production_test.c \
	tests/model/world/property_test.c \
	tests/recordings/history.c \
	tests/recordings/history.h \
	tests/recordings/recordings_test.c \
	tests/reports/ci_test.c \
	tests/reports/durability_test.c \
	tests/reports/escape_test.c \
	tests/reports/fixture_test.c \
	tests/reports/meter_test.c \
	tests/reports/palette_test.c \
	tests/reports/plot_test.c \
	tests/reports/sample.c \
	tests/reports/sample.h \
	tests/reports/store_test.c \
	tests/runner/expect_test.c \
	tests/runner/parting_test.c \
	tests/runner/run_test.c \
	tests/runner/steps_test.c \
	tests/runner/tracker_test.c \
	tests/sim/agenda_test.c \
	tests/sim/arena_test.c \
	tests/sim/cores_test.c \
	tests/sim/probe_test.c \
	tests/sim/search/aim_test.c \
	tests/sim/search/search_test.c \
	tests/sim/search/toy.c \
	tests/sim/search/toy.h \
	tests/sim/task_test.c \
	tests/sim/trunk_test.c \
	tests/test.h
tests_unit_CPPFLAGS = $(AM_CPPFLAGS) $(CUNIT_CFLAGS) -DSOURCE_DIR='"$(abs_top_srcdir)"'
tests_unit_LDADD = libscalerace.a $(DEPS_LIBS) $(CUNIT_LIBS)
TESTS += tests/unit

# End-to-end tests; cli/lib.sh says how to write one.
SHELL_TESTS += \
	tests/cli/compare_test.sh \
	tests/cli/docs_test.sh \
	tests/cli/drift_test.sh \
	tests/cli/explain_test.sh \
	tests/cli/explore_test.sh \
	tests/cli/import_test.sh \
	tests/cli/observe_test.sh \
	tests/cli/options_test.sh \
	tests/cli/packaging_test.sh \
	tests/cli/play_test.sh \
	tests/cli/plot_test.sh \
	tests/cli/report_test.sh \
	tests/cli/run_test.sh \
	tests/cli/script_test.sh \
	tests/cli/sweep_test.sh \
	tests/cli/typed_text_test.sh \
	tests/cli/usage_test.sh
TESTS += $(SHELL_TESTS)
TEST_EXTENSIONS = .sh
SH_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER_FLAGS = --ignore-exit
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export SCALERACE='$(abs_top_builddir)/scalerace';

# Fixtures, and whatever else the lists above leave out.
EXTRA_DIST += $(shell cd $(srcdir) && find tests -name node_modules -prune -o -type f ! -name '*.[oh]' \
	! -name '*.log' ! -name '*.trs' ! -name unit ! -path '*/.*' -print | LC_ALL=C sort)
