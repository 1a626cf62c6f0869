include scenarios/lang/Makefile.inc
