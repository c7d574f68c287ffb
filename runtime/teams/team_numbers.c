#include "runtime/teams/team_numbers.h"

#include "transport/network/shim.h"

static _Atomic uint64_t taken[SHIM_TEAMS / 64];

uint32_t team_number_take(uint32_t limit)
{
    for (uint32_t word = 0; word < LENGTH(taken); word++) {
        for (uint64_t bits = taken[word]; ~bits;) {
            int bit = __builtin_ctzll(~bits);
            if (word * 64 + (uint32_t)bit >= limit)
                return NO_TEAM_NUMBER;
            if (atomic_compare_exchange_weak(&taken[word], &bits, bits | UINT64_C(1) << bit))
                return word * 64 + (uint32_t)bit;
        }
    }
    return NO_TEAM_NUMBER;
}

void team_number_return(uint32_t number)
{
    if (number != NO_TEAM_NUMBER)
        taken[number / 64] &= ~(UINT64_C(1) << number % 64);
}
