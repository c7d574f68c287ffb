#include "runtime/progress/signature.h"

#include <stdio.h>

void signature_add_counts(signature *call, const extent *blocks, int ranks)
{
    for (int rank = 0; rank < ranks; rank++) {
        call->bytes += blocks[rank].bytes;
        call->counts_hash = hash_word(call->counts_hash, blocks[rank].bytes);
    }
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
