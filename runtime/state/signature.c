#include "runtime/state/signature.h"

#include <stdio.h>

signature signature_of(const operation *wanted, int ranks)
{
    collective kind = wanted->collective;
    signature call = {.collective = kind, .root = (uint32_t)wanted->root};
    if (wanted->reduction) {
        call.type = wanted->type;
        call.op = wanted->reduction->op;
    }
    if (!collective_is_irregular(kind))
        call.bytes = wanted->bytes;
    const extent *known_to_all = kind == REDUCE_SCATTER ? wanted->input_blocks
                                 : kind == ALLGATHERV   ? wanted->output_blocks
                                                        : NULL;
    for (int rank = 0; known_to_all && rank < ranks; rank++) {
        call.bytes += known_to_all[rank].bytes;
        call.counts_hash = hash_word(call.counts_hash, known_to_all[rank].bytes);
    }
    return call;
}

phrase signature_text(const signature *call)
{
    if (call->collective == INTERNAL_CALL)
        return (phrase){"copies, splits or sets it up"};
    if (call->collective >= NO_MORE_CALLS)
        return (phrase){"has freed it or finalized"};
    collective kind = (collective)call->collective;
    char bytes[28] = "", counts[29] = "", arithmetic[56] = "", root[24] = "";
    if (kind != BARRIER && !collective_hides_sizes(kind))
        snprintf(bytes, sizeof bytes, " %ju bytes", (uintmax_t)call->bytes);
    if (call->counts_hash)
        snprintf(counts, sizeof counts, " in counts that hash to %04x",
                 (unsigned)(call->counts_hash >> 48));
    if (collective_reduces(kind))
        snprintf(arithmetic, sizeof arithmetic, " of %s by %s", type_name((coll_type)call->type),
                 op_name((coll_op)call->op));
    if (collective_has_root(kind))
        snprintf(root, sizeof root, " %s root %u",
                 kind == BCAST || collective_scatters(kind) ? "from" : "to", call->root);
    phrase text;
    snprintf(text.text, sizeof text.text, "%.20s%s%s%s%s", collective_names[kind], bytes, counts,
             arithmetic, root);
    return text;
}
