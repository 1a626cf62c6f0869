#include "reports/plot/groups.h"

enum { MOST_GROUPS = 12, MOST_CHOSEN_LANES = 400, SMALLEST_CENSUS = 52 };

// For a page, and for a slide.
typedef struct {
    guint full, thin, beside_counts; // how many lanes
    double census;                   // the height of all groups' counts
} Room;

static const Room rooms[] = {{MOST_FULL_LANES, 48, 8, 240}, {5, 12, 2, 110}};

static char *title_of(const Lane *lane, Grouping grouping) {
    if (grouping == GROUP_BY_ZONE)
        return *lane->zone != '\0' ? g_strconcat("zone ", lane->zone, NULL) : g_strdup("no zone");
    if (grouping == GROUP_AS_FITS || *lane->pool == '\0')
        return g_strdup(grouping == GROUP_AS_FITS ? "" : "no pool");
    return g_strconcat("pool ", lane->pool, *lane->zone != '\0' ? ", zone " : "", lane->zone, NULL);
}

typedef struct {
    GPtrArray *titles; // in order of appearance
    GHashTable *lanes; // an array for each title
} Groups;

// GROUP_AS_FITS makes one group of all.
static Groups groups_new(const GPtrArray *lanes, Grouping grouping) {
    Groups groups = {
        g_ptr_array_new_with_free_func(g_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    for (guint i = 0; i < lanes->len; i++) {
        g_autofree char *title = title_of(lanes->pdata[i], grouping);
        GPtrArray *members = g_hash_table_lookup(groups.lanes, title);
        if (members == NULL) {
            g_hash_table_insert(groups.lanes, title, members = g_ptr_array_new());
            g_ptr_array_add(groups.titles, g_steal_pointer(&title));
        }
        g_ptr_array_add(members, lanes->pdata[i]);
    }
    return groups;
}

static void groups_clear(Groups *groups) {
    g_hash_table_unref(groups->lanes);
    g_ptr_array_unref(groups->titles);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

static Grouping grouping_of(const Panel *panel) {
    if (panel->settings->grouping != GROUP_AS_FITS)
        return panel->settings->grouping;
    for (Grouping grouping = GROUP_BY_POOL; grouping <= GROUP_BY_ZONE; grouping++) {
        g_auto(Groups) groups = groups_new(panel->timeline->lanes, grouping);
        if (groups.titles->len > 1 && groups.titles->len <= (panel->terse ? 3 : MOST_GROUPS))
            return grouping;
    }
    return GROUP_AS_FITS;
}

static void draw_title(const Panel *panel, const char *title) {
    if (*title == '\0')
        return;
    panel->canvas->y += 8;
    panel_write(panel, title, (TextStyle){FONT_STRONG, COLOUR_MUTED, ALIGN_LEFT}, 1);
    panel->canvas->y -= 4;
}

// Cuts the lanes down, and says so.
static char *cut_down(GPtrArray *lanes, guint most, const char *which) {
    if (lanes->len <= most)
        return NULL;
    char *note =
        g_strdup_printf("%u more %s; --lanes chooses among them.", lanes->len - most, which);
    g_ptr_array_set_size(lanes, (gint)most);
    return note;
}

static char *draw_lanes(const Panel *panel, GPtrArray *lanes, LaneSize size) {
    char *note = cut_down(lanes, MOST_CHOSEN_LANES, "have no room");
    g_auto(Groups) groups = groups_new(lanes, grouping_of(panel));
    for (guint i = 0; i < groups.titles->len; i++) {
        const GPtrArray *members = g_hash_table_lookup(groups.lanes, groups.titles->pdata[i]);
        draw_title(panel, groups.titles->pdata[i]);
        for (guint j = 0; j < members->len; j++)
            panel_draw_lane(panel, members->pdata[j], size);
    }
    return note;
}

// The same machines matter in both runs.
static GPtrArray *lanes_that_matter(const Panel *panel, const char *parted) {
    GPtrArray *lanes = timeline_lanes_that_matter(panel->timeline);
    g_autoptr(GPtrArray) peers = timeline_lanes_that_matter(panel->peer);
    Lane *first = parted != NULL ? g_hash_table_lookup(panel->timeline->by_name, parted) : NULL;
    for (guint i = 0; i < MIN(peers->len, MOST_FULL_LANES); i++)
        timeline_pick_lane(panel->timeline, ((Lane *)peers->pdata[i])->name, lanes);
    if (first != NULL) {
        g_ptr_array_remove(lanes, first);
        g_ptr_array_insert(lanes, (gint)MIN(lanes->len, 1), first);
    }
    return lanes;
}

static char *draw_counts(const Panel *panel, const Room *room, const char *parted) {
    const Grouping grouping = panel->terse ? panel->settings->grouping : grouping_of(panel);
    g_auto(Groups) groups = groups_new(panel->timeline->lanes, grouping);
    g_auto(Groups) peers = groups_new(panel->peer->lanes, grouping);
    g_autoptr(GPtrArray) kept = lanes_that_matter(panel, parted);
    char *note =
        cut_down(kept, room->beside_counts, "machines were named, failed or were preserved");
    for (guint i = 0; i < groups.titles->len; i++) {
        const char *title = groups.titles->pdata[i];
        GPtrArray *members = g_hash_table_lookup(groups.lanes, title);
        const GPtrArray *others = g_hash_table_lookup(peers.lanes, title);
        draw_title(panel, title);
        for (guint j = 0; j < kept->len; j++)
            if (g_ptr_array_find(members, kept->pdata[j], NULL))
                panel_draw_lane(panel, kept->pdata[j], LANE_FULL);
        panel_draw_census(panel, members, others != NULL ? others : members,
                          MAX(room->census / groups.titles->len, SMALLEST_CENSUS));
    }
    if (!panel->terse)
        panel_draw_nodes(panel);
    return note;
}

void groups_draw(const Panel *panel, const char *parted) {
    const Room *room = &rooms[panel->terse];
    const char *const everything[] = {"*", NULL}, *const *chosen = panel->settings->lanes;
    g_autoptr(GPtrArray) lanes =
        timeline_lanes_named(panel->timeline, chosen != NULL ? chosen : everything);
    const guint count = chosen != NULL ? lanes->len : MAX(lanes->len, panel->peer->lanes->len);
    g_autofree char *note =
        chosen == NULL && count > room->thin
            ? draw_counts(panel, room, parted)
            : draw_lanes(panel, lanes, count <= room->full ? LANE_FULL : LANE_THIN);
    if (note != NULL)
        panel_write(panel, note, (TextStyle){FONT_SMALL, COLOUR_MUTED, ALIGN_LEFT}, 1);
}
