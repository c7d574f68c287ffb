/* The ranks of one node, each with its share of a pool, inside a test's own process. */
#ifndef TESTS_HARNESS_MADE_UP_NODE_H
#define TESTS_HARNESS_MADE_UP_NODE_H

#include "harness/unit.h"
#include "transport/shared_memory/leases.h"

#include <unistd.h>

enum { MOST_MADE_UP_RANKS = 4 };

typedef struct made_up_node {
    int ranks;
    pool pools[MOST_MADE_UP_RANKS];
    memory_manager memory_managers[MOST_MADE_UP_RANKS];
    uint64_t teams_made;
} made_up_node;

typedef struct made_up_team {
    node_team *of_rank[MOST_MADE_UP_RANKS];
} made_up_team;

static inline void made_up_node_open(made_up_node *node, int ranks, size_t share)
{
    int file = pool_file_create();
    *node = (made_up_node){ranks};
    for (int rank = 0; rank < ranks; rank++) {
        assert_int_equal(
            pool_attach(&node->pools[rank], file, (size_t)ranks * share, rank, ranks, -1), COLL_OK);
        assert_true(memory_manager_open(&node->memory_managers[rank], &node->pools[rank]));
    }
    close(file);
}

static inline void made_up_node_close(made_up_node *node)
{
    for (int rank = 0; rank < node->ranks; rank++) {
        memory_manager_close(&node->memory_managers[rank]);
        pool_detach(&node->pools[rank]);
    }
}

static inline made_up_team made_up_team_create(made_up_node *node)
{
    made_up_team team = {0};
    pool_handle headers[MOST_MADE_UP_RANKS];
    node->teams_made++;
    const int ranks = node->ranks;
    for (int rank = 0; rank < ranks; rank++)
        assert_non_null(team.of_rank[rank] = node_team_create(&node->memory_managers[rank],
                                                              node->ranks, &headers[rank]));
    for (int rank = 0; rank < ranks; rank++) {
        assert_true(pool_catch_up(&node->pools[rank]));
        team.of_rank[rank]->identity = hash_word(1, node->teams_made);
        for (int other = 0; other < node->ranks; other++)
            node_team_set_member(team.of_rank[rank], other, headers[other]);
    }
    return team;
}

static inline void made_up_team_close(const made_up_node *node, made_up_team team)
{
    for (int rank = 0; rank < node->ranks; rank++)
        node_team_close(team.of_rank[rank], false);
}

#endif
