#include "algorithms/node/pieces.h"

static int stage_of_piece(const handover *over, int number)
{
    return number ? stage_of_copy(over->here.size) + number : OFFERED;
}

/* Of a block that goes in pieces; empty past its end. */
static span piece_of(const handover *over, span whole, int number)
{
    return route_of(over, whole.bytes) == IN_PIECES
               ? span_part(whole, (size_t)number * over->lane_bytes, over->lane_bytes)
               : NO_SPAN;
}

/* A pair's two lanes change direction with each piece, so that a rank writes where it has just
 * read. */
static span lane_of_piece(const handover *over, int sender, int receiver, int number, size_t bytes)
{
    return span_head(number % 2 ? lane_of(over, receiver, sender, over->lane_bytes)
                                : lane_of(over, sender, receiver, over->lane_bytes),
                     bytes);
}

/* Returns whether any pair that I am in has such a piece. */
static bool write_pieces(const handover *over, int number)
{
    bool any = false;
    for (int distance = 1; distance < over->here.size; distance++) {
        pair two = pair_at(over, distance);
        span sent = piece_of(over, two.sent, number);
        plan_copy(over->here.plan,
                  lane_of_piece(over, over->here.me, two.other, number, sent.bytes), sent);
        any |= sent.bytes || piece_of(over, two.received, number).bytes;
    }
    return any;
}

/* A signal also says that its rank has read the pieces before, which frees a lane. */
static void read_pieces(const handover *over, int number)
{
    for (int distance = 1; distance < over->here.size; distance++) {
        pair two = pair_at(over, distance);
        span received = piece_of(over, two.received, number);
        if (received.bytes || (number > 0 && piece_of(over, two.sent, number + 1).bytes))
            plan_await(over->here.plan, two.local, stage_of_piece(over, number));
        plan_copy(over->here.plan, received,
                  lane_of_piece(over, two.other, over->here.me, number, received.bytes));
    }
}

bool pieces_offer(const handover *over)
{
    return write_pieces(over, 0);
}

void pieces_trade(const handover *over)
{
    read_pieces(over, 0);
    for (int number = 1; write_pieces(over, number); number++) {
        plan_signal(over->here.plan, stage_of_piece(over, number));
        read_pieces(over, number);
    }
}
