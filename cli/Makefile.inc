bin_PROGRAMS += scalerace
scalerace_CPPFLAGS = $(AM_CPPFLAGS) -DDOCDIR='"$(docdir)"'
scalerace_LDADD = libscalerace.a $(DEPS_LIBS)
scalerace_SOURCES += \
	cli/cases.c \
	cli/cases.h \
	cli/command.h \
	cli/commands.def \
	cli/commands/bench.c \
	cli/commands/compare.c \
	cli/commands/drift.c \
	cli/commands/explain.c \
	cli/commands/explore.c \
	cli/commands/import.c \
	cli/commands/init.c \
	cli/commands/list.c \
	cli/commands/merge.c \
	cli/commands/observe.c \
	cli/commands/play.c \
	cli/commands/plot.c \
	cli/commands/report.c \
	cli/commands/run.c \
	cli/commands/sweep.c \
	cli/commands/validate.c \
	cli/files.c \
	cli/files.h \
	cli/help.c \
	cli/help.h \
	cli/known.c \
	cli/known.h \
	cli/main.c \
	cli/options.c \
	cli/options.h \
	cli/pairings.c \
	cli/pairings.h \
	cli/progress.c \
	cli/progress.h \
	cli/session.c \
	cli/session.h \
	cli/traced_run.c \
	cli/traced_run.h

man1_MANS = scalerace.1
scalerace.1: scalerace$(EXEEXT)
	$(AM_V_GEN)./scalerace --man-page >$@.new && mv $@.new $@

completiondir = $(datadir)/bash-completion/completions
completion_DATA = completion/scalerace
completion/scalerace: scalerace$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) completion && ./scalerace --bash-completion >$@.new && mv $@.new $@

pkgdata_DATA = scenario.schema.json
scenario.schema.json: scalerace$(EXEEXT)
	$(AM_V_GEN)./scalerace --schema >$@.new && mv $@.new $@

CLEANFILES += $(man1_MANS) $(completion_DATA) $(pkgdata_DATA)
