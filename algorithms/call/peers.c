#include "algorithms/call/peers.h"

group group_of_team(int size, int me)
{
    return (group){.size = size, .me = me, .replaced = NOBODY};
}

int mirror_index(int size, int index)
{
    int reversed = 0;
    for (int bit = 1; bit < size; bit *= 2)
        reversed = reversed * 2 + (index & bit ? 1 : 0);
    return reversed;
}

group group_mirrored(group all)
{
    all.mirrored = true;
    all.me = mirror_index(all.size, all.me);
    return all;
}

int wrap(group all, int index)
{
    return (index % all.size + all.size) % all.size;
}

static int first_of_run(group core, int index)
{
    return index + fewer(index, core.pairs);
}

int member(group all, int index)
{
    index = all.mirrored ? mirror_index(all.size, wrap(all, index)) : wrap(all, index);
    if (index == all.replaced)
        return all.stand_in;
    index = first_of_run(all, index);
    return all.ranks ? all.ranks[all.starts[index]] : index;
}

int rounds_to_reach(int size, int radix)
{
    int rounds = 0;
    for (int64_t reached = 1; reached < size; reached *= radix)
        rounds++;
    return rounds;
}

int core_within(int size, int radix)
{
    int power = 1;
    while (power <= size / radix)
        power *= radix;
    return size - size % power;
}

tree tree_of(group all, int root, int radix)
{
    int position = wrap(all, all.me - root);
    tree mine = {.group = all, .radix = radix, .parent = NOBODY, .reach = all.size};
    if (position > 0) {
        /* Written in the radix, the parent's position is mine without its lowest digit that is not
         * 0. */
        int weight = 1;
        while (position / weight % radix == 0)
            weight *= radix;
        mine.parent = member(all, all.me - position / weight % radix * weight);
        mine.reach = fewer(weight, all.size - position);
    }
    for (int64_t weight = 1; weight < mine.reach; weight *= radix)
        mine.children += fewer(radix - 1, (int)((mine.reach - 1) / weight));
    return mine;
}

branch tree_child(const tree *mine, int index)
{
    int weight = 1;
    for (; index >= mine->radix - 1; index -= mine->radix - 1)
        weight *= mine->radix;
    int distance = (index + 1) * weight;
    return (branch){member(mine->group, mine->group.me + distance), distance,
                    fewer(weight, mine->reach - distance)};
}

branch tree_child_by_size(const tree *mine, int place)
{
    /* Subtrees grow with their distance, but the end of the group may cut the last one short. */
    int last = mine->children - 1;
    branch cut = tree_child(mine, last);
    if (place < last && tree_child(mine, last - 1 - place).reach > cut.reach)
        return tree_child(mine, last - 1 - place);
    branch uncut = tree_child(mine, last - place);
    return uncut.reach > cut.reach ? cut : uncut;
}

int fold_first(const fold *folded, int core_index)
{
    return first_of_run(folded->core, core_index);
}

int fold_run_of(const fold *folded, int index)
{
    return index < 2 * folded->core.pairs ? index / 2 : index - folded->core.pairs;
}

fold fold_of(group all, int radix, int root)
{
    fold folded = {.all = all, .core = all};
    group *core = &folded.core;
    core->size = core_within(all.size, radix);
    core->pairs = all.size - core->size;
    core->me = fold_run_of(&folded, all.me);
    folded.head = folded.first = fold_first(&folded, core->me);
    folded.count = fold_first(&folded, core->me + 1) - folded.first;

    core->replaced = NOBODY;
    if (root != NOBODY) {
        core->replaced = fold_run_of(&folded, root);
        core->stand_in = member(all, root);
        if (core->replaced == core->me)
            folded.head = root;
    } else if (all.replaced != NOBODY &&
               fold_first(&folded, fold_run_of(&folded, all.replaced)) == all.replaced) {
        core->replaced = fold_run_of(&folded, all.replaced);
    }
    return folded;
}
