libscalerace_a_SOURCES += \
	cluster/import/budgets.c \
	cluster/import/budgets.h \
	cluster/import/draft.h \
	cluster/import/import.c \
	cluster/import/import.h \
	cluster/import/initial.c \
	cluster/import/inventory.c \
	cluster/import/inventory.h \
	cluster/import/pools.c \
	cluster/import/settings.c \
	cluster/import/workloads.c \
	cluster/manifests/dump.c \
	cluster/manifests/dump.h \
	cluster/manifests/manifest.c \
	cluster/manifests/manifest.h \
	cluster/manifests/prefilter.c \
	cluster/manifests/prefilter.h \
	cluster/manifests/tape.c \
	cluster/manifests/tape.h \
	cluster/manifests/wanted.c \
	cluster/manifests/wanted.h
