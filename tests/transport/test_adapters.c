/* The choice among a node's RDMA ports, on made-up /sys trees. */
#include "harness/unit.h"
#include "transport/network/adapters.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char sys[PATH_MAX / 2];

static void write_file(const char *folder, const char *name, const char *text)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s", sys, folder, name);
    for (char *slash = path + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "%s\n", text);
    fclose(file);
}

/* Two packages of two domains, with an adapter at the first domain of each. */
static int make_tree(void **state)
{
    static const char *const adapters[] = {"class/infiniband/mlx5_0", "class/infiniband/mlx5_1"};
    (void)state;
    strcpy(sys, "/tmp/libcoll-sys-XXXXXX");
    assert_non_null(mkdtemp(sys));
    write_file("devices/system/node", "node0/distance", "10 12 32 32");
    write_file("devices/system/node", "node3/distance", "32 32 12 10");
    for (int i = 0; i < 2; i++) {
        write_file(adapters[i], "device/numa_node", i ? "2" : "0");
        write_file(adapters[i], "ports/1/state", "4: ACTIVE");
        write_file(adapters[i], "ports/1/rate", "200 Gb/sec (4X HDR)");
        write_file(adapters[i], "ports/1/link_layer", "InfiniBand");
        write_file(adapters[i], "ports/1/sm_lid", "0x1");
        write_file(adapters[i], "ports/1/gids/0",
                   i ? "fe80:0000:0000:0000:0c42:a103:0000:0002"
                     : "fe80:0000:0000:0000:0c42:a103:0000:0001");
    }
    return 0;
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static int remove_tree(void **state)
{
    (void)state;
    return nftw(sys, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

static void expect_ports(int numa, const char *only)
{
    rdma_ports found;
    rdma_ports_find(sys, numa, &found);
    assert_int_equal(found.count, only ? 1 : 2);
    assert_int_equal(found.narrowed, only != NULL);
    assert_string_equal(found.names[0], only ? only : "mlx5_0:1");
}

TEST(a_bound_rank_takes_the_nearest_adapter_and_an_unbound_one_all)
{
    expect_ports(0, "mlx5_0:1");
    expect_ports(3, "mlx5_1:1");
    expect_ports(-1, NULL);
}

TEST(an_adapter_that_is_no_equal_does_not_displace_a_farther_one)
{
    static const char *const differences[][2] = {
        {"ports/1/state", "1: DOWN"},
        {"ports/1/rate", "25 Gb/sec (1X EDR)"},
        {"ports/1/link_layer", "Ethernet"},
        {"ports/1/sm_lid", "0x9"},
        {"ports/1/gids/0", "fec0:0000:0000:0001:0c42:a103:0000:0002"},
        {"device/numa_node", "-1"}};
    for (size_t i = 0; i < LENGTH(differences); i++) {
        remove_tree(NULL);
        make_tree(NULL);
        write_file("class/infiniband/mlx5_1", differences[i][0], differences[i][1]);
        expect_ports(3, NULL);
    }
}

TEST(ethernet_ports_are_equals_on_one_subnet)
{
    static const char *const adapters[] = {"class/infiniband/mlx5_0", "class/infiniband/mlx5_1"};
    for (int i = 0; i < 2; i++) {
        write_file(adapters[i], "ports/1/link_layer", "Ethernet");
        write_file(adapters[i], "ports/1/gid_attrs/ndevs/0", "lo");
    }
    expect_ports(3, "mlx5_1:1");
    write_file(adapters[1], "ports/1/gid_attrs/ndevs/0", "none");
    expect_ports(3, NULL);
}

#define ON_A_TREE(test) cmocka_unit_test_setup_teardown(test, make_tree, remove_tree)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_TREE(a_bound_rank_takes_the_nearest_adapter_and_an_unbound_one_all),
        ON_A_TREE(an_adapter_that_is_no_equal_does_not_displace_a_farther_one),
        ON_A_TREE(ethernet_ports_are_equals_on_one_subnet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
