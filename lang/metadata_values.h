// The text of a label or an annotation, as a step or a manifest has it, to the typed value.
#ifndef LANG_METADATA_VALUES_H
#define LANG_METADATA_VALUES_H

#include "lang/yaml/reader.h"
#include "model/objects/metadata.h"

// What controllers make of `doc`'s text, a malformed one included. The reader's spec learns new
// preserve values and names, and only a limit on those is an error.
MetadataValue metadata_decode(Reader *reader, const MetadataKey *key, const Doc *doc);

#endif
