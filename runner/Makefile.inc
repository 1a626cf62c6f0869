libscalerace_a_SOURCES += \
	runner/expectations.c \
	runner/expectations.h \
	runner/messages.c \
	runner/messages.h \
	runner/meter.c \
	runner/meter.h \
	runner/parting.c \
	runner/parting.h \
	runner/perform.c \
	runner/perform.h \
	runner/plan.h \
	runner/record.c \
	runner/record.h \
	runner/recorder.c \
	runner/recorder.h \
	runner/run.c \
	runner/run.h \
	runner/run_state.h \
	runner/steps.c \
	runner/steps.h \
	runner/tracer.c \
	runner/tracker.c \
	runner/tracker.h \
	runner/trial.c \
	runner/trial.h \
	runner/write_up.c \
	runner/write_up.h
