#include "reports/explanation.h"
