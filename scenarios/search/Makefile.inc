libscalerace_a_SOURCES += \
	scenarios/search/benign.c \
	scenarios/search/benign.h \
	scenarios/search/case_subject.c \
	scenarios/search/case_subject.h \
	scenarios/search/diagnosis.c \
	scenarios/search/diagnosis.h \
	scenarios/search/explanation.c \
	scenarios/search/explanation.h \
	scenarios/search/explore.c \
	scenarios/search/explore.h \
	scenarios/search/findings.c \
	scenarios/search/findings.h \
	scenarios/search/phrase.c \
	scenarios/search/phrase.h \
	scenarios/search/results.c \
	scenarios/search/results.h \
	scenarios/search/steps_form.c \
	scenarios/search/steps_form.h \
	scenarios/search/sweep.c \
	scenarios/search/sweep.h \
	scenarios/search/trace.c \
	scenarios/search/trace.h \
	scenarios/search/witness.c \
	scenarios/search/witness.h
