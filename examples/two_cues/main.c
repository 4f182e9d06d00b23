/* Reruns the paper's Box 1, Table 1 and three-cue simulation, and sets the results beside its own.
 *
 * Usage: lern-two-cues [PLOT.svg [TRIALS]]
 *
 * The paper's strengths are scaled already, so they are added as they are. */
#include "plot.h"

#include "example.h"

static const design box_one = {{{0.9, 0.1, 0}, {0, 0.1, 0.9}}};
static const design two_cues = {{{0.9, 0.6, 0}, {0, 0.6, 0.9}}};
/* The paper gives no strengths for three cues. These fit its results. */
static const design three_cues = {{{0.9, 0.9, 0, 0.7}, {0, 0.9, 0.9, 0.7}, {0.9, 0, 0.9, 0.7}}};

static outcome table_one[] = {
    {"1", 1, 92, 0}, {"1", 2, 8, 0},   {"1", 3, 0, 0},   {"2", 1, 0, 0},  {"2", 2, 9, 0},
    {"2", 3, 91, 0}, {"12", 1, 11, 0}, {"12", 2, 80, 0}, {"12", 3, 9, 0}, {0}};
static outcome second_simulation[] = {{"1", 4, 13, 0},
                                      {"2", 4, 22, 0},
                                      {"3", 4, 18, 0},
                                      {"12", 4, 36, 0},
                                      {"13", 4, 31, 0},
                                      {"23", 4, 28, 0},
                                      {"123", 1, 22, 0},
                                      {"123", 2, 18, 0},
                                      {"123", 3, 16, 0},
                                      {"123", 4, 44, 0},
                                      {0}};
static outcome centred_two[] = {{"12", 2, 80, 0}, {0}}, centred_three[] = {{"123", 4, 44, 0}, {0}};

static const experiment experiments[] = {
    {"Table 1: two cues, added", &two_cues, LERN_CUES_SUM, false, table_one},
    {"Three cues, added", &three_cues, LERN_CUES_SUM, false, second_simulation},
    {"Two cues: ours centred, by the tensor method", &two_cues, LERN_CUES_TENSOR, true, centred_two},
    {"Three cues: ours centred, by the tensor method", &three_cues, LERN_CUES_TENSOR, true, centred_three},
    {0},
};

int main(int argc, char **argv)
{
    if (argc > 3 || (argc > 1 && argv[1][0] == '-'))
        stop("usage", "lern-two-cues [PLOT.svg [TRIALS]]");
    const size_t trials = argc > 2 ? count_argument(argv[2], 1, 100000000) : 20000;
    printf("Box 1\n  paper  0.01 T2\n  ours   ");
    print_intersection(&box_one);
    printf("\n\nThe paper ran 100 trials of each simulation, and we run %zu.\n", trials);
    for (const experiment *each = experiments; each->title; each++) {
        simulate(each, (unsigned)trials);
        print_outcomes(each);
    }
    if (argc > 1)
        plot_outcomes(experiments, argv[1]);
    return 0;
}
