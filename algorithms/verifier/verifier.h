/* The verifier runs all ranks' plans for one call in one process, on symbols in place of data.
 * survey.c and the tests call it; a running job never does. It proves that
 *   - every output byte holds the right contributions once each, in rank order where the operation
 *     needs it, and in the same association on every rank;
 *   - no other memory of the user's is written;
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

/* Takes one shape and one plan for each rank. It aborts if memory runs out, so it is only for tools
 * and tests. */
proof_result verify_plans(const shape *shapes, plan *const *plans, resources where);
/* Like verify_plans, for plans with numbered blocks (call/bounds.h). `shapes` has the real
 * lengths. */
proof_result verify_numbered_plans(const shape *shapes, plan *const *plans, resources where);

#endif
