libscalerace_a_SOURCES += \
	scenarios/import/budgets.c \
	scenarios/import/budgets.h \
	scenarios/import/draft.h \
	scenarios/import/dump.c \
	scenarios/import/dump.h \
	scenarios/import/import.c \
	scenarios/import/import.h \
	scenarios/import/initial.c \
	scenarios/import/inventory.c \
	scenarios/import/inventory.h \
	scenarios/import/manifest.c \
	scenarios/import/manifest.h \
	scenarios/import/pools.c \
	scenarios/import/prefilter.c \
	scenarios/import/prefilter.h \
	scenarios/import/settings.c \
	scenarios/import/tape.c \
	scenarios/import/tape.h \
	scenarios/import/wanted.c \
	scenarios/import/wanted.h \
	scenarios/import/workloads.c
