bin_PROGRAMS += scalerace
scalerace_CPPFLAGS = $(AM_CPPFLAGS) -DDOCDIR='"$(docdir)"' -DPKGDATADIR='"$(pkgdatadir)"'
scalerace_LDADD = libscalerace.a $(DEPS_LIBS)
scalerace_SOURCES = \
	cli/cases.h \
	cli/command.h \
	cli/commands.def \
	cli/files.c \
	cli/files.h \
	cli/help.c \
	cli/help.h \
	cli/jobs.c \
	cli/jobs.h \
	cli/main.c \
	cli/merge.c \
	cli/options.c \
	cli/options.h \
	cli/publish.c \
	cli/publish.h
