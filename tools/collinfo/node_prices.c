/* The part of collinfo explain that shows how the cost model sees a node. */
#include "algorithms/registry.h"
#include "tools/collinfo/collinfo.h"
#include "tuning/candidates.h"

#include <stdio.h>

static void print_shape(const layout *team)
{
    const node_shape *node = &team->fullest;
    printf("\nA node has %d ranks. Caches or clusters: %d, NUMA domains: %d, packages: %d",
           team->nodes.largest, node->parts[SAME_CACHE], node->parts[SAME_NUMA],
           node->parts[SAME_PACKAGE]);
    if (node->cores)
        printf(", hardware threads: %d", node->cores);
    putchar('\n');
}

static bool is_given(const policy *rules, node_figure which)
{
    bool given = false;
    for (int i = 0; i < TABLES; i++)
        given |= rules->tables[i].node.of[which] > 0;
    return given;
}

static void print_figures(const policy *rules, const layout *team)
{
    puts("Its figures, with * for those from a table:");
    for (node_figure each = 0; each < NODE_FIGURES; each++)
        printf("  %-27s%7.3g%s%s", figure_keys[each].name,
               policy_figures(rules, team)->of[each] / figure_keys[each].unit,
               is_given(rules, each) ? "*" : " ", each % 2 || each == NODE_FIGURES - 1 ? "\n" : "");
}

static void print_price(const policy *rules, const workload *work, configuration how)
{
    estimate found = configuration_estimate(rules, &how, work);
    printf("%9.2f%9.2f", 1e6 * found.seconds, 1e6 * found.network);
    for (int part = 0; part < PRICE_PARTS; part++)
        printf("%10.2f", 1e6 * found.node.of[part]);
    printf("  %s%s\n", choice_text(&(choice){how}).text,
           configuration_keeps_order(&how, work) ? "" : " (in another order)");
}

void print_node_prices(const policy *rules, const workload *work, const configuration *chosen)
{
    static const char *const parts[PRICE_PARTS] = {"handovers", "copies", "single",
                                                   "messages",  "links",  "crowding"};
    print_shape(work->resources.layout);
    print_figures(rules, work->resources.layout);
    printf("\nThe parts of the choice, and of each method (us):\n%9s%9s", "total", "network");
    for (int part = 0; part < PRICE_PARTS; part++)
        printf("%10s", parts[part]);
    putchar('\n');
    if (chosen->algorithm)
        print_price(rules, work, *chosen);
    for (const registration *entry = NULL; (entry = registry_next(work->collective, entry));) {
        for (method way = METHOD_AUTOMATIC + 1; way < METHODS; way++) {
            configuration how = {entry->algorithm, .method = way};
            if (!algorithm_has_method(how.algorithm, way) || configuration_refusal(&how, work))
                continue;
            how = configuration_complete(rules, how, work);
            if (!choices_equal(&(choice){how}, &(choice){*chosen}))
                print_price(rules, work, how);
        }
    }
}
