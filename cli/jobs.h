#include "sim/jobs.h"
