#include "lang/metadata_values.h"
#include "tests/lang/story.h"
#include "tests/test.h"

static const char *example_of(const MetadataKey *key) {
    switch (key->type) {
    case METADATA_FLAG:
        return key->truth;
    case METADATA_PRESERVE:
        return "now";
    case METADATA_STAMP:
        return "2000-01-01T00:01:00Z";
    case METADATA_SECONDS:
        return "1m";
    case METADATA_RESULT:
        return "failed";
    case METADATA_DELETIONS:
        return "some-machine~2000-01-01T00:01:00Z";
    default:
        return "1";
    }
}

static size_t keys_present(const Object *object) {
    MetadataKeys keys = metadata_keys();
    size_t count = 0;
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++)
        count += key->kind == object->kind && metadata_get(object, key).present;
    return count;
}

TEST(each_key_has_a_member_of_its_own) {
    Arena arena = {0};
    ClusterSpec spec = cluster_spec_default();
    Reader reader = {.arena = &arena, .spec = &spec};
    MetadataKeys keys = metadata_keys();
    for (const MetadataKey *key = keys.items; key < keys.items + keys.count; key++) {
        AnyObject object;
        memset(&object, 0, sizeof object);
        object.meta.kind = key->kind;
        Doc text = doc_excerpt(example_of(key), (Place){0});
        MetadataValue value = metadata_decode(&reader, key, &text);
        CU_ASSERT_PTR_EQUAL(metadata_find(key->kind, key->map, key->name), key);
        metadata_set(&object.meta, key, value);
        MetadataValue found = metadata_get(&object.meta, key);
        CU_ASSERT(found.present && found.number == value.number &&
                  found.deletions == value.deletions);
        CHECK_INT((int64_t)keys_present(&object.meta), 1);
        metadata_set(&object.meta, key, (MetadataValue){0});
        CHECK_INT((int64_t)keys_present(&object.meta), 0);
    }
    CU_ASSERT(reader_ok(&reader));
    arena_destroy(&arena);
}

#define STEP(action)                                                                               \
    "{duration: 1m, pools: [{name: a, replicas: 1}], steps: [{at: 1s, " action "}]}"

TEST(a_word_that_is_far_from_every_known_one_is_legal) {
    CHECK_TEXT(story_error(STEP("annotate: {machine: a-1, owner: me, example.com/priority: x}")),
               "");
    CHECK_TEXT(story_error(STEP("label: {node: a-1, priority: high, note: x}")), "");
    CHECK_TEXT(story_error(STEP("taint: {node: a-1, key: node.kubernetes.io/pid-pressure}")), "");
    CHECK_TEXT(story_error(STEP("set-condition: {node: a-1, type: PIDPressure, status: 'True'}")),
               "");
}

TEST(a_near_miss_of_a_taint_or_a_condition_is_refused) {
    CHECK_CONTAINS(story_error(STEP("taint: {node: a-1, key: prefer-no-schedule}")),
                   "io/prefer-no-schedule'?");
    CHECK_CONTAINS(story_error(STEP("taint: {node: a-1, key: ToBeDeletedByClusterAutoscalr}")),
                   "'ToBeDeletedByClusterAutoscaler'?");
    CHECK_CONTAINS(story_error(STEP("set-condition: {node: a-1, type: ready, status: 'True'}")),
                   "'Ready'?");
}

TEST(the_last_of_many_condition_types_still_counts) {
    g_autoptr(GString) text =
        g_string_new("duration: 1m\npools: [{name: a, replicas: 1}]\n"
                     "checks: off\nflags: {node-conditions: Problem63}\nsteps:\n");
    for (int type = CONDITION_FIRST_CUSTOM + 1; type <= CONDITION_CAPACITY; type++)
        g_string_append_printf(
            text, "- {at: 1s, set-condition: {node: a-1, type: Problem%d, status: '%s'}}\n", type,
            type == CONDITION_CAPACITY ? "True" : "False");
    g_autoptr(RunRecord) run = story_run(text->str);
    CHECK_TEXT(story_final(run, "node", "a-1", "conditions"), "Problem63,Ready");
    CHECK_TEXT(story_final(run, "machine", "a-1", "phase"), "Unknown");
    g_string_append(text,
                    "- {at: 1s, set-condition: {node: a-1, type: OneMore, status: 'True'}}\n");
    CHECK_CONTAINS(story_error(text->str), "more than the limit of 63");
}
