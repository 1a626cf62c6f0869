tests_unit_SOURCES += \
	tests/autoscaler/cluster_state_test.c \
	tests/autoscaler/loop_test.c \
	tests/autoscaler/provider_test.c \
	tests/autoscaler/rig.c \
	tests/autoscaler/rig.h \
	tests/autoscaler/scale_down_test.c \
	tests/autoscaler/scale_up_test.c \
	tests/autoscaler/story_test.c
