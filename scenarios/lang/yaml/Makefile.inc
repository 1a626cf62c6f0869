libscalerace_a_SOURCES += \
	scenarios/lang/yaml/document.c \
	scenarios/lang/yaml/document.h \
	scenarios/lang/yaml/document_parse.c \
	scenarios/lang/yaml/document_print.c \
	scenarios/lang/yaml/event.h \
	scenarios/lang/yaml/input.c \
	scenarios/lang/yaml/input.h \
	scenarios/lang/yaml/key_types.c \
	scenarios/lang/yaml/reader.c \
	scenarios/lang/yaml/reader.h \
	scenarios/lang/yaml/schema.c \
	scenarios/lang/yaml/schema.h \
	scenarios/lang/yaml/syntax.c \
	scenarios/lang/yaml/syntax.h \
	scenarios/lang/yaml/vocabulary.c \
	scenarios/lang/yaml/vocabulary.h
