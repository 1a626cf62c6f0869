#include "model/objects/field.h"

#include <string.h>

#include "tests/test.h"

TEST(a_written_field_reads_back_and_leaves_the_other_writable_ones_alone) {
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        Fields fields = fields_of(kind);
        for (const Field *written = fields.items; written < fields.items + fields.count;
             written++) {
            AnyObject object;
            memset(&object, 0, sizeof object);
            object.meta.kind = kind;
            Value value = {written->type == VALUE_BOOLEAN ? 1 : 2};
            if (written->size == 0)
                continue;
            field_write(written, &object.meta, value);
            for (const Field *read = fields.items; read < fields.items + fields.count; read++)
                if (read->size != 0)
                    CHECK_INT(field_read(read, NULL, &object.meta).number,
                              read == written ? value.number : 0);
        }
    }
}

TEST(a_set_means_what_its_whole_members_do) {
    const Field *taints = field_find(KIND_NODE, "taints");
    CHECK_INT(field_senses(taints, "a,node.machine.sapcloud.io/draining,b"),
              SENSE_NOTICED | SENSE_CLOSED);
    CHECK_INT(
        field_senses(taints, "xToBeDeletedByClusterAutoscaler,ToBeDeletedByClusterAutoscalerx"),
        SENSE_NOTICED);
    CHECK_INT(field_senses(field_find(KIND_MACHINE, "priority"), "1"), SENSE_MARKED);
}
