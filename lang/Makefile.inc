libscalerace_a_SOURCES += \
	lang/actions.h \
	lang/actions/arguments.c \
	lang/actions/faults.c \
	lang/actions/incident.c \
	lang/actions/machines.c \
	lang/actions/metadata.c \
	lang/actions/nodes.c \
	lang/actions/pools.c \
	lang/actions/shoot.c \
	lang/actions/table.c \
	lang/actions/table.h \
	lang/actions/world.c \
	lang/case.h \
	lang/case_keys.c \
	lang/case_keys.h \
	lang/cluster_keys.c \
	lang/cluster_keys.h \
	lang/conditions.c \
	lang/conditions.h \
	lang/demand.c \
	lang/demand.h \
	lang/library.c \
	lang/library.h \
	lang/mentions.c \
	lang/mentions.h \
	lang/metadata_values.c \
	lang/metadata_values.h \
	lang/names.c \
	lang/names.h \
	lang/overrides.c \
	lang/overrides.h \
	lang/placement_keys.c \
	lang/placement_keys.h \
	lang/plot_settings.c \
	lang/plot_settings.h \
	lang/policy_keys.c \
	lang/policy_keys.h \
	lang/policy_text.c \
	lang/policy_text.h \
	lang/pool_keys.c \
	lang/reference.c \
	lang/reference.h \
	lang/request_pattern.c \
	lang/request_pattern.h \
	lang/rule_keys.c \
	lang/rule_keys.h \
	lang/scenario.c \
	lang/scenario.h \
	lang/schedule.c \
	lang/schedule.h \
	lang/script/actions.c \
	lang/script/actions.h \
	lang/script/declarations.c \
	lang/script/declarations.h \
	lang/script/definitions.c \
	lang/script/definitions.h \
	lang/script/engine.c \
	lang/script/engine.h \
	lang/script/heap.c \
	lang/script/heap.h \
	lang/script/host.h \
	lang/script/points.c \
	lang/script/points.h \
	lang/script/program.c \
	lang/script/program.h \
	lang/script/sandbox.c \
	lang/script/sandbox.h \
	lang/script/spelling.c \
	lang/script/spelling.h \
	lang/script/values.c \
	lang/script/values.h \
	lang/script_keys.c \
	lang/script_keys.h \
	lang/size.c \
	lang/size.h \
	lang/step_keys.c \
	lang/step_keys.h \
	lang/verdict_keys.c \
	lang/verdict_keys.h \
	lang/workload_keys.c \
	lang/world_keys.c \
	lang/yaml/document.c \
	lang/yaml/document.h \
	lang/yaml/document_builder.c \
	lang/yaml/document_builder.h \
	lang/yaml/document_json.c \
	lang/yaml/document_parse.c \
	lang/yaml/document_print.c \
	lang/yaml/document_yaml.c \
	lang/yaml/input.c \
	lang/yaml/input.h \
	lang/yaml/key_types.c \
	lang/yaml/reader.c \
	lang/yaml/reader.h \
	lang/yaml/schema.c \
	lang/yaml/schema.h \
	lang/yaml/syntax.c \
	lang/yaml/syntax.h \
	lang/yaml/vocabulary.c \
	lang/yaml/vocabulary.h

ASSETS += lang/script/prelude.lua.inc
lang/script/sandbox.$(OBJEXT): lang/script/prelude.lua.inc

# The folders count too, so that removing a scenario is noticed.
library_files = $(shell cd $(srcdir) && find scenarios -name '*.yaml' -o -name '*.csv' -o -name '*.lua' | LC_ALL=C sort)
nodist_libscalerace_a_SOURCES = library_files.c
library_files.c: lang/embed.sh $(wildcard $(srcdir)/docs/examples/capture/*) \
		$(addprefix $(srcdir)/,$(library_files) $(sort $(dir $(library_files))))
	$(AM_V_GEN)$(SHELL) $(srcdir)/lang/embed.sh $(srcdir) $(library_files) >$@.new && mv $@.new $@
EXTRA_DIST += lang/embed.sh
CLEANFILES += library_files.c
