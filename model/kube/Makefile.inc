libscalerace_a_SOURCES += \
	model/kube/api.c \
	model/kube/api.h \
	model/kube/client.c \
	model/kube/client.h \
	model/kube/decide.c \
	model/kube/decide.h \
	model/kube/faults.c \
	model/kube/faults.h \
	model/kube/listener.c \
	model/kube/listener.h \
	model/kube/lister.c \
	model/kube/lister.h \
	model/kube/observer.h \
	model/kube/process.c \
	model/kube/process.h \
	model/kube/rate_limiter.h \
	model/kube/request.c \
	model/kube/request.h \
	model/kube/watch.c \
	model/kube/watch.h \
	model/kube/workqueue.c \
	model/kube/workqueue.h
