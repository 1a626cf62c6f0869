# One fragment a top folder. Everything but the command line goes into a library that the tests share.

# Callbacks often ignore a parameter. Constants are enums, and newer clangs object to sums with them.
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wno-unused-parameter \
	-Wno-enum-enum-conversion -Wno-enum-float-conversion
AM_CPPFLAGS = -I$(top_srcdir) $(DEPS_CFLAGS:-I%=-isystem %)
AM_CFLAGS = -std=c11 $(WARNINGS) $(WERROR_CFLAGS) $(LTO_CFLAGS)
ARFLAGS = cr

noinst_LIBRARIES = libscalerace.a
libscalerace_a_SOURCES =
bin_PROGRAMS =
check_PROGRAMS = tests/unit
tests_unit_SOURCES =
scalerace_SOURCES =
SHELL_TESTS =
TESTS =
ASSETS =
EXTRA_DIST = quickstart scripts packaging action.yml Containerfile $(ASSETS:.inc=)
CLEANFILES = $(ASSETS)
BUILT_SOURCES = $(ASSETS)

include sim/Makefile.inc
include model/Makefile.inc
include lang/Makefile.inc
include runner/Makefile.inc
include analysis/Makefile.inc
include cluster/Makefile.inc
include reports/Makefile.inc
include cli/Makefile.inc
include tests/Makefile.inc

# Files that are compiled in: FILE.inc lists the bytes of FILE.
$(ASSETS): %.inc: %
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

# The library: every scenario in a folder there is installed and distributed.
nobase_dist_pkgdata_DATA = $(library_files)

# The manual is installed as it lies in the tree, so that its links hold.
manual = README.md CHANGELOG.md $(shell cd $(srcdir) && find docs -type f | LC_ALL=C sort)
nobase_dist_doc_DATA = $(manual)

# One file that runs on any Linux of its architecture. The linker warns of glibc's look-ups of users
# and hosts, which the libraries refer to.
STATIC_PROGRAM = scalerace-linux-$(shell $(CC) -dumpmachine | cut -d- -f1)
CLEANFILES += scalerace-linux-*
.PHONY: dist-binary
dist-binary: $(scalerace_OBJECTS) libscalerace.a
	$(AM_V_CCLD)$(CCLD) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -static -s -o $(STATIC_PROGRAM) \
	    $^ $(STATIC_LIBS) $(LIBS)

.PHONY: update-docs
update-docs: scalerace$(EXEEXT)
	for page in $(addprefix $(srcdir)/,$(filter %.md,$(manual))); do \
	    SCALERACE=./scalerace $(srcdir)/scripts/fill-tables $$page >$$page.new && \
	    mv $$page.new $$page || exit; \
	done

.PHONY: bench
bench: scalerace$(EXEEXT)
	$(srcdir)/scripts/bench ./scalerace$(EXEEXT)
