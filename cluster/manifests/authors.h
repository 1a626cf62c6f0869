// Who wrote to an object, by a user agent, a user's name or a field manager.
//
// These tell MCM's two processes apart, but not the controllers in one: an author is a process's
// actor, ACTOR_WORLD for Kubernetes itself, ACTOR_USER for anybody else, or ACTOR_NOBODY if nothing
// tells.
#ifndef CLUSTER_MANIFESTS_AUTHORS_H
#define CLUSTER_MANIFESTS_AUTHORS_H

#include "lang/yaml/document.h"
#include "model/objects/actor.h"

// `program` is a user agent or a field manager. Either may be "".
Actor author_named(const char *program, const char *user);

// By the node's managed fields.
Actor author_of_cordon(const Doc *node);

// Of the one write between two versions, by the managed fields whose time it moved. `before` may be
// NULL. A write that only removes something, or deletes, moves none.
Actor author_of_write(const Doc *before, const Doc *after);

// Of the latest write that left a mark, if several in its second agree.
Actor author_of_latest(const Doc *object);

#endif
