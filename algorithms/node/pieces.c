#include "algorithms/node/pieces.h"

static int stage_of_piece(const direct_exchange *exchange, int number)
{
    return number ? stage_of_copy(exchange->here.size) + number : POSTED;
}

/* Returns a piece of a block. It is empty past the block's end, and for a block that does not go in
 * pieces. */
static span piece_of(const direct_exchange *exchange, span whole, int number)
{
    return route_of(exchange, whole.bytes) == IN_PIECES
               ? span_part(whole, (size_t)number * exchange->buffer_bytes, exchange->buffer_bytes)
               : NO_SPAN;
}

/* A pair's two buffers change direction with each piece, so that a rank writes where it has
 * just read. */
static span buffer_of_piece(const direct_exchange *exchange, int sender, int receiver, int number,
                            size_t bytes)
{
    return span_head(number % 2 ? buffer_of(exchange, receiver, sender, exchange->buffer_bytes)
                                : buffer_of(exchange, sender, receiver, exchange->buffer_bytes),
                     bytes);
}

/* Writes piece `number` for each peer. Returns whether this rank sends or receives any piece with
 * that number. */
static bool write_pieces(const direct_exchange *exchange, int number)
{
    bool any = false;
    for (int shift = 1; shift < exchange->here.size; shift++) {
        pair two = pair_at(exchange, shift);
        span sent = piece_of(exchange, two.sent, number);
        plan_copy(exchange->here.plan,
                  buffer_of_piece(exchange, exchange->here.me, two.other, number, sent.bytes),
                  sent);
        any |= sent.bytes || piece_of(exchange, two.received, number).bytes;
    }
    return any;
}

/* Reads piece `number` from each peer. A peer's signal also says that it has read the earlier
 * pieces, which frees their buffers. */
static void read_pieces(const direct_exchange *exchange, int number)
{
    for (int shift = 1; shift < exchange->here.size; shift++) {
        pair two = pair_at(exchange, shift);
        span received = piece_of(exchange, two.received, number);
        bool sends_next = piece_of(exchange, two.sent, number + 1).bytes;
        if (number == 0 && sends_next)
            await_post(exchange, &two);
        else if (received.bytes || sends_next)
            plan_await(exchange->here.plan, two.local, stage_of_piece(exchange, number));
        plan_copy(exchange->here.plan, received,
                  buffer_of_piece(exchange, two.other, exchange->here.me, number, received.bytes));
    }
}

bool pieces_post(const direct_exchange *exchange)
{
    return write_pieces(exchange, 0);
}

void pieces_trade(const direct_exchange *exchange)
{
    read_pieces(exchange, 0);
    for (int number = 1; write_pieces(exchange, number); number++) {
        plan_signal(exchange->here.plan, stage_of_piece(exchange, number));
        read_pieces(exchange, number);
    }
}
