libscalerace_a_SOURCES += \
	scenarios/runner/expectations.c \
	scenarios/runner/expectations.h \
	scenarios/runner/meter.c \
	scenarios/runner/meter.h \
	scenarios/runner/parting.c \
	scenarios/runner/parting.h \
	scenarios/runner/perform.c \
	scenarios/runner/record.c \
	scenarios/runner/record.h \
	scenarios/runner/recorder.c \
	scenarios/runner/recorder.h \
	scenarios/runner/run.c \
	scenarios/runner/run.h \
	scenarios/runner/run_state.h \
	scenarios/runner/steps.c \
	scenarios/runner/steps.h \
	scenarios/runner/tracer.c \
	scenarios/runner/tracker.c \
	scenarios/runner/tracker.h \
	scenarios/runner/write_up.c \
	scenarios/runner/write_up.h
