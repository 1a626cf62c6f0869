libscalerace_a_SOURCES += \
	model/objects/actor.c \
	model/objects/actor.h \
	model/objects/conditions.c \
	model/objects/conditions.h \
	model/objects/field.c \
	model/objects/field.h \
	model/objects/field_table.c \
	model/objects/kinds.c \
	model/objects/kinds.h \
	model/objects/machine.h \
	model/objects/name.h \
	model/objects/node.h \
	model/objects/object.h \
	model/objects/pool.h \
	model/objects/predicate.c \
	model/objects/predicate.h \
	model/objects/spec.c \
	model/objects/spec.h \
	model/objects/store.c \
	model/objects/store.h \
	model/objects/table.c \
	model/objects/table.h \
	model/objects/words.c \
	model/objects/words.h \
	model/objects/workload.h
