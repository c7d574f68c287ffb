/* The verifier runs all ranks' plans for one call in one process, on symbols in place of data.
 * It proves that
 *   - every output byte holds the right contributions once each, in rank order where the operation
 *     needs it, and in the same association on every rank; and nothing else of the user's is
 * written;
 *   - a sum has the order that its shape asks for;
 *   - the plans end even if no send is buffered and the ring has room for one frame only;
 *   - nothing is read before it is written, or written while another step may use it, in any order
 *     that messages and signals allow; and nothing is touched outside its buffer;
 *   - a rank uses another's note or slot only after that one's signal, and as one of its readers;
 *   - no rank leaves a barrier before all have entered it;
 *   - a plan that was built for bounds does all this for the real lengths. */
#ifndef ALGORITHMS_VERIFIER_VERIFIER_H
#define ALGORITHMS_VERIFIER_VERIFIER_H

#include "algorithms/build.h"
#include "algorithms/verifier/proof_result.h"

/* One shape and one plan a rank. Exits if memory runs out: it is for tools and tests. */
proof_result verify_plans(const shape *shapes, plan *const *plans, resources where);
/* The same for plans with numbered blocks, which may have been built for bounds of the shapes. */
proof_result verify_numbered_plans(const shape *shapes, plan *const *plans, resources where);

#endif
