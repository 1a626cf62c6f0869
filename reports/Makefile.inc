libscalerace_a_SOURCES += \
	reports/compare.c \
	reports/compare.h \
	reports/compare_json.c \
	reports/compare_markdown.c \
	reports/error.c \
	reports/error.h \
	reports/explain.c \
	reports/explain.h \
	reports/explore.c \
	reports/explore.h \
	reports/firings.c \
	reports/firings.h \
	reports/format/ci.c \
	reports/format/ci.h \
	reports/format/escape.c \
	reports/format/escape.h \
	reports/format/json.c \
	reports/format/json.h \
	reports/format/listing.c \
	reports/format/listing.h \
	reports/format/terminal.c \
	reports/format/terminal.h \
	reports/format/wording.c \
	reports/format/wording.h \
	reports/html/comparisons.c \
	reports/html/comparisons.h \
	reports/html/entry.c \
	reports/html/entry.h \
	reports/html/report.c \
	reports/html/report.h \
	reports/html/svg.c \
	reports/html/svg.h \
	reports/output.c \
	reports/output.h \
	reports/plot/callouts.c \
	reports/plot/callouts.h \
	reports/plot/canvas.c \
	reports/plot/canvas.h \
	reports/plot/charts.c \
	reports/plot/figure.c \
	reports/plot/figure.h \
	reports/plot/gnuplot.c \
	reports/plot/gnuplot.h \
	reports/plot/lanes.c \
	reports/plot/legend.c \
	reports/plot/legend.h \
	reports/plot/marks.c \
	reports/plot/marks.h \
	reports/plot/moments.c \
	reports/plot/moments.h \
	reports/plot/overview.c \
	reports/plot/overview.h \
	reports/plot/panel.h \
	reports/plot/picture.c \
	reports/plot/picture.h \
	reports/plot/scale.c \
	reports/plot/scale.h \
	reports/plot/states.def \
	reports/plot/sweep_figure.c \
	reports/plot/sweep_figure.h \
	reports/plot/text.c \
	reports/plot/text.h \
	reports/plot/timeline.c \
	reports/plot/timeline.h \
	reports/plot/zoom.c \
	reports/plot/zoom.h \
	reports/store/comparisons.c \
	reports/store/comparisons.h \
	reports/store/database.c \
	reports/store/database.h \
	reports/store/latest.c \
	reports/store/latest.h \
	reports/store/layout.c \
	reports/store/layout.h \
	reports/store/load.c \
	reports/store/merge.c \
	reports/store/pack.c \
	reports/store/pack.h \
	reports/store/save.c \
	reports/store/schema.c \
	reports/store/schema.h \
	reports/store/searches.c \
	reports/store/searches.h \
	reports/store/store.h \
	reports/story.c \
	reports/story.h \
	reports/sweep.c \
	reports/sweep.h \
	reports/topics.c \
	reports/topics.h \
	reports/verdict.c \
	reports/verdict.h \
	reports/verdict_json.c

# The page's style sheet and script are compiled in, as lists of bytes.
PAGE_ASSETS = reports/html/report.css.inc reports/html/report.js.inc
EXTRA_DIST += $(PAGE_ASSETS:.inc=)
BUILT_SOURCES += $(PAGE_ASSETS)
CLEANFILES += $(PAGE_ASSETS)

reports/html/report.$(OBJEXT): $(PAGE_ASSETS)
$(PAGE_ASSETS): %.inc: %
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@
