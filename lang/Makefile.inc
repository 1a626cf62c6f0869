libscalerace_a_SOURCES += \
	lang/action_keys.c \
	lang/actions.c \
	lang/actions.h \
	lang/case_keys.c \
	lang/case_keys.h \
	lang/cluster_keys.c \
	lang/cluster_keys.h \
	lang/conditions.c \
	lang/conditions.h \
	lang/demand.c \
	lang/demand.h \
	lang/names.c \
	lang/names.h \
	lang/overrides.c \
	lang/overrides.h \
	lang/plot_settings.c \
	lang/plot_settings.h \
	lang/policy_keys.c \
	lang/policy_keys.h \
	lang/policy_text.c \
	lang/policy_text.h \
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
	lang/size.c \
	lang/size.h \
	lang/step_keys.c \
	lang/step_keys.h \
	lang/tags.c \
	lang/verdict_keys.c \
	lang/verdict_keys.h \
	lang/yaml/document.c \
	lang/yaml/document.h \
	lang/yaml/document_parse.c \
	lang/yaml/document_print.c \
	lang/yaml/event.h \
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

# The folders count too, so that removing a scenario is noticed.
library_files = $(shell cd $(srcdir) && find scenarios -name '*.yaml' -o -name '*.csv' -o -name '*.lua' | LC_ALL=C sort)
nodist_libscalerace_a_SOURCES = library_files.c
library_files.c: lang/embed.sh $(addprefix $(srcdir)/,$(library_files) $(sort $(dir $(library_files))))
	$(AM_V_GEN)$(SHELL) $(srcdir)/lang/embed.sh $(srcdir) $(library_files) >$@.new && mv $@.new $@
EXTRA_DIST += lang/embed.sh
CLEANFILES += library_files.c
