/* Only SimGrid's C++ interface can tell messages inside a node from those between nodes. */
#include "message_costs.h"

#include <smpi/smpi.h>

void charge_for_messages(double send_seconds, double receive_seconds, bool empty_ones_are_signals)
{
    using host = const simgrid::s4u::Host *;
    auto sending = [=](size_t bytes, host from, host to) {
        return from != to ? send_seconds : bytes == 0 && empty_ones_are_signals ? 0 : 0.2e-6;
    };
    smpi_register_op_cost_callback(SmpiOperation::SEND, sending);
    smpi_register_op_cost_callback(SmpiOperation::ISEND, sending);
    smpi_register_op_cost_callback(SmpiOperation::RECV, [=](size_t, host from, host to) {
        return from != to ? receive_seconds : 0;
    });
}
