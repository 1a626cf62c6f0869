libscalerace_a_SOURCES += \
	reports/html/comparisons.c \
	reports/html/comparisons.h \
	reports/html/entry.c \
	reports/html/entry.h \
	reports/html/report.c \
	reports/html/report.h \
	reports/html/svg.c \
	reports/html/svg.h

# The page's style sheet and script are compiled in, as lists of bytes.
PAGE_ASSETS = reports/html/report.css.inc reports/html/report.js.inc
EXTRA_DIST += $(PAGE_ASSETS:.inc=)
BUILT_SOURCES += $(PAGE_ASSETS)
CLEANFILES += $(PAGE_ASSETS)

reports/html/report.$(OBJEXT): $(PAGE_ASSETS)
$(PAGE_ASSETS): %.inc: %
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@
