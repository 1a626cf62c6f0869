include scenarios/lang/Makefile.inc
include scenarios/search/Makefile.inc
