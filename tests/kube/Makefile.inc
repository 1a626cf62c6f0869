tests_unit_SOURCES += \
	tests/kube/client_test.c \
	tests/kube/rig.c \
	tests/kube/rig.h \
	tests/kube/store_test.c \
	tests/kube/workqueue_test.c
