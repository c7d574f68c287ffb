#include "algorithms/ports/links.h"

/* One division of a range of nodes into groups, which makes one round. */
typedef struct cut {
    const partition *nodes;
    node_range all;
    int groups;
} cut;

/* The node of another group that a node deals with, and the port that each of the two uses. */
typedef struct pairing {
    int partner, own_port, partners_port;
    bool is_mutual;
} pairing;

/* Nodes at the same place in their groups pair up. The last node of a longer group has no such
 * partner in a shorter one, so a node there serves it with a further port. */
static pairing pairing_of(const cut *at, int node_index, int other_group)
{
    int group = ports_group_of(at->all, at->groups, node_index), groups = at->groups;
    node_range other = ports_group(at->all, groups, other_group);
    int place = node_index - ports_group(at->all, groups, group).first,
        own_port = (other_group - group - 1 + groups) % groups;
    if (place < range_size(other))
        return (pairing){other.first + place, own_port, (group - other_group - 1 + groups) % groups,
                         true};
    return (pairing){other.first + group % range_size(other), own_port,
                     groups - 1 + group / range_size(other)};
}

/* Ports are assigned from the last member down, since the first member is usually the hub. */
static int member_of_port(const partition *nodes, int node_index, int port)
{
    return part_size(nodes, node_index) - 1 - port % part_size(nodes, node_index);
}

static port_link link_between(const cut *at, int own, int own_port, int other, int others_port)
{
    return (port_link){
        ports_group(at->all, at->groups, ports_group_of(at->all, at->groups, other)),
        member_of_port(at->nodes, own, own_port),
        part_members(at->nodes, other)[member_of_port(at->nodes, other, others_port)]};
}

static void add_links(const node *here, const cut *at, port_round *round)
{
    collective kind = here->call->work.collective;
    bool fans_out = kind == BCAST || collective_scatters(kind),
         is_rooted = collective_has_root(kind);
    int me = here->index, own_group = ports_group_of(at->all, at->groups, me);
    round->links = builder_array(here->plan, 2 * (size_t)at->groups, sizeof *round->links);
    for (int shift = 1; shift < at->groups; shift++) {
        int other_group = (own_group + shift) % at->groups,
            last = ports_group(at->all, at->groups, other_group).end - 1;
        pairing usual = pairing_of(at, me, other_group), extra = pairing_of(at, last, own_group);
        port_link *link = &round->links[round->count++];
        *link = link_between(at, me, usual.own_port, usual.partner, usual.partners_port);
        link->sends = is_rooted ? fans_out : usual.is_mutual;
        link->receives = !fans_out;
        if (!is_rooted && !extra.is_mutual && extra.partner == me) {
            link = &round->links[round->count++];
            *link = link_between(at, me, extra.partners_port, last, extra.own_port);
            link->sends = true;
        }
    }
}

/* Returns the node that stands for this node's group, given that `parent` stands for all nodes of
 * the cut. If that is this node, it also sets the link towards the root. */
static int descend(ports *self, const cut *at, int parent)
{
    int me = self->here->index, group = ports_group_of(at->all, at->groups, me);
    if (ports_group_of(at->all, at->groups, parent) == group)
        return parent;
    pairing down = pairing_of(at, parent, group);
    if (down.partner == me) {
        self->up = link_between(at, me, down.partners_port, parent, down.own_port);
        self->below = ports_group(at->all, at->groups, group);
    }
    return down.partner;
}

ports ports_open(node *here, size_t reserved)
{
    const call *call = here->call;
    const partition *nodes = here->levels.parts;
    bool is_rooted = collective_has_root(call->work.collective);
    int radix = ports_radix(&call->work, &call->configuration, nodes),
        most = rounds_to_reach(nodes->count, radix), head = nodes->part_of[call->root];
    port_round *room = builder_array(here->plan, (size_t)most, sizeof *room);
    ports self = {here,
                  here->first_leader,
                  room + most,
                  .below = {0, nodes->count},
                  .up.port = NOBODY,
                  .used = builder_array(here->plan, (size_t)here->size, sizeof(size_t))};
    for (int i = 0; i < here->size; i++)
        self.used[i] = reserved;
    for (cut at = {nodes, self.below}; range_size(at.all) > 1;) {
        at.groups = ports_groups(range_size(at.all), radix);
        node_range own =
            ports_group(at.all, at.groups, ports_group_of(at.all, at.groups, here->index));
        if (!is_rooted || head == here->index) {
            *--self.rounds = (port_round){own, at.all};
            self.count++;
            add_links(here, &at, self.rounds);
        }
        head = is_rooted ? descend(&self, &at, head) : head;
        at.all = own;
    }
    return self;
}

span ports_take_room(ports *self, int member, size_t bytes)
{
    self->used[member] += bytes;
    return span_part(node_slot(self->here, member), self->used[member] - bytes, bytes);
}

void ports_publish(const ports *self, port_round *round)
{
    node *here = self->here;
    round->published = node_next_stage(here);
    if (here->me == self->hub && here->size > 1)
        node_signal(here, round->published);
}

void ports_trade(const ports *self, port_round *round)
{
    node *here = self->here;
    collective kind = here->call->work.collective;
    bool receives = false;
    int published = round->published;
    EACH_LINK (link, round) {
        if (link->port != here->me || !link->sends)
            continue;
        if (published)
            node_await(here, self->hub, published);
        published = 0;
        if (kind == BARRIER)
            plan_send_token(here->plan, link->peer);
        plan_send(here->plan, link->sent, link->peer);
    }
    EACH_LINK (link, round) {
        if (link->port != here->me || !link->receives)
            continue;
        receives = true;
        if (kind == BARRIER)
            plan_receive_token(here->plan, link->peer);
        plan_receive(here->plan, link->arrival, link->peer);
    }
    plan_wait_for_receives(here->plan);
    round->arrived = node_next_stage(here);
    if (receives && !collective_has_root(kind) && here->size > 1)
        node_signal(here, round->arrived);
    else if (receives && here->me != self->hub)
        node_signal_to(here, self->hub, round->arrived);
}

void ports_await_arrivals(const ports *self, const port_round *round)
{
    EACH_LINK (link, round)
        if (link->receives)
            node_await(self->here, link->port, round->arrived);
}

void ports_send_up(const ports *self, span data)
{
    node *here = self->here;
    int stage = node_next_stage(here);
    if (here->me == self->hub && self->hub != self->up.port)
        node_signal_to(here, self->up.port, stage);
    if (here->me == self->up.port) {
        node_await(here, self->hub, stage);
        plan_send(here->plan, data, self->up.peer);
    }
}

bool ports_are_few(const ports *self)
{
    const layout *team = self->here->call->work.resources.layout;
    return !team->split_nodes &&
           more(self->here->size, self->rounds[self->count - 1].count) <= subgroup_limit(team);
}
