include sim/search/Makefile.inc

libscalerace_a_SOURCES += \
	sim/agenda.c \
	sim/agenda.h \
	sim/arena.c \
	sim/arena.h \
	sim/base.h \
	sim/choice.c \
	sim/choice.h \
	sim/clock.h \
	sim/fiber.c \
	sim/fiber.h \
	sim/hold.c \
	sim/hold.h \
	sim/list.h \
	sim/loop.h \
	sim/rng.h \
	sim/sanitizer.h \
	sim/sim.c \
	sim/sim.h \
	sim/task.c \
	sim/task.h
