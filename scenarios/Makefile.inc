include scenarios/import/Makefile.inc
include scenarios/lang/Makefile.inc
include scenarios/lang/yaml/Makefile.inc
include scenarios/runner/Makefile.inc
include scenarios/search/Makefile.inc
include scenarios/compare/Makefile.inc

# The library: every scenario in a folder here is installed and distributed.
nobase_dist_pkgdata_DATA = $(srcdir)/scenarios/*/*.yaml
