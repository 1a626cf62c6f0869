libscalerace_a_SOURCES += model/cluster.c model/cluster.h

include model/objects/Makefile.inc
include model/policy/Makefile.inc
include model/kube/Makefile.inc
include model/world/Makefile.inc
include model/mcm/Makefile.inc
include model/mco/Makefile.inc
include model/autoscaler/Makefile.inc
include model/checks/Makefile.inc
