// What tasks and the event loop need from each other. Private to this folder.
#ifndef SIM_LOOP_H
#define SIM_LOOP_H

typedef struct Sim Sim;
typedef struct Task Task;

// Lets everything else run until the current task's timer fires.
void loop_block(Sim *sim);

// Drops the stack of a task that will not run again.
void loop_release_stack(Sim *sim, Task *task);

// Clears up after a task whose body has returned.
void task_end(Sim *sim, Task *task);

#endif
