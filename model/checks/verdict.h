// What the checks make of a run or a history.
#ifndef MODEL_CHECKS_VERDICT_H
#define MODEL_CHECKS_VERDICT_H

#include "model/checks/violation.h"

// Why a check neither held nor was violated.
typedef enum BYTE_SIZED {
    JUDGED,
    UNJUDGED_BLIND,    // the stream never has the evidence that it needs
    UNJUDGED_GAP,      // it lacked that evidence from `time` on, for a while or for good
    UNJUDGED_DOUBTFUL, // it saw `feared`, which the lacking evidence might excuse
    UNJUDGED_OPEN, // the stream ended at least `time_left` before `feared` would have come about
} Judgement;

typedef struct {
    Judgement why; // the first, if there were several
    Time time;
    Evidence lacking;
    const Violation *feared; // or NULL
    Duration time_left;
} Unjudged;

// Lives in the Sim's arena.
typedef struct {
    const Violation *violations;    // in order of time
    Unjudged unjudged[CHECK_COUNT]; // JUDGED for a check that is off or violated
} Verdict;

#endif
