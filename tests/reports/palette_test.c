#include <math.h>

#include "reports/plot/timeline.h"
#include "tests/test.h"

typedef double Matrix[3][3];

// On linear RGB: normal sight, then full protanopia, deuteranopia and tritanopia by the model of
// Machado, Oliveira and Fernandes.
static const Matrix sights[] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
    {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
    {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}},
};

// To XYZ, as a share of white's.
static const Matrix to_xyz = {{0.434, 0.376, 0.190}, {0.213, 0.715, 0.072}, {0.018, 0.109, 0.873}};

typedef struct {
    double v[3];
} Vector;

static Vector transform(const Matrix m, Vector in) {
    Vector out;
    for (int i = 0; i < 3; i++)
        out.v[i] = CLAMP(m[i][0] * in.v[0] + m[i][1] * in.v[1] + m[i][2] * in.v[2], 0, 1);
    return out;
}

static Vector lab_of(Colour colour, const Matrix sight) {
    Vector c;
    for (int i = 0; i < 3; i++)
        c.v[i] = pow((colour >> (16 - 8 * i) & 0xff) / 255.0, 2.2);
    c = transform(to_xyz, transform(sight, c));
    for (int i = 0; i < 3; i++)
        c.v[i] = c.v[i] > 0.008856 ? cbrt(c.v[i]) : 7.787 * c.v[i] + 16.0 / 116;
    return (Vector){{116 * c.v[1] - 16, 500 * (c.v[0] - c.v[1]), 200 * (c.v[1] - c.v[2])}};
}

// A distance of about 2 can just be noticed.
TEST(colour_blind_readers_can_tell_the_states_of_a_row_apart) {
    g_autoptr(GString) alike = g_string_new(NULL);
    for (size_t sight = 0; sight < COUNT_OF(sights); sight++) {
        for (const ShownStateInfo *a = shown_states; a < shown_states + SHOWN_STATES; a++) {
            for (const ShownStateInfo *b = shown_states; b < a; b++) {
                const Vector p = lab_of(a->colour, sights[sight]),
                             q = lab_of(b->colour, sights[sight]);
                const double distance =
                    hypot(hypot(p.v[0] - q.v[0], p.v[1] - q.v[1]), p.v[2] - q.v[2]);
                if (a->track == b->track && distance < 10)
                    g_string_append_printf(alike, "%s and %s; ", a->words, b->words);
            }
        }
    }
    CHECK_TEXT(alike->str, "");
}
