tests_unit_SOURCES += \
	tests/lang/demand_test.c \
	tests/lang/document_test.c \
	tests/lang/expect_test.c \
	tests/lang/loader_test.c \
	tests/lang/parting_test.c \
	tests/lang/predicate_test.c \
	tests/lang/rules_test.c \
	tests/lang/run_test.c \
	tests/lang/steps_test.c \
	tests/lang/story.c \
	tests/lang/story.h \
	tests/lang/syntax_test.c
